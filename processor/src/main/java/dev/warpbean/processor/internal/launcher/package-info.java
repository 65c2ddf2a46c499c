/** Writes launcher classes, from signatures alone. Not API. */
@NullMarked
package dev.warpbean.processor.internal.launcher;

import org.jspecify.annotations.NullMarked;
