/** Where functions come from, and how they are stored for other jars. Not API. */
@NullMarked
package dev.warpbean.processor.internal.library;

import org.jspecify.annotations.NullMarked;
