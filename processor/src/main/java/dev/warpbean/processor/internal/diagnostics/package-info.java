/** Everything that the processor can say to a user. Not API. */
@NullMarked
package dev.warpbean.processor.internal.diagnostics;

import org.jspecify.annotations.NullMarked;
