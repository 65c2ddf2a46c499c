/** The two stages of the processor. Not API. */
@NullMarked
package dev.warpbean.processor.internal;

import org.jspecify.annotations.NullMarked;
