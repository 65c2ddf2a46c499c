/**
 * Turns javac's trees into IR, one method at a time and with its type parameters still open. The
 * only code that imports {@code com.sun.source}. What it does not know, it refuses. Not API.
 */
@NullMarked
package dev.warpbean.processor.internal.frontend;

import org.jspecify.annotations.NullMarked;
