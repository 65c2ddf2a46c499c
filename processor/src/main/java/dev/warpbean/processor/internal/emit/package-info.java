/** Writes CUDA C++ and manifests. The same input gives the same bytes. Not API. */
@NullMarked
package dev.warpbean.processor.internal.emit;

import org.jspecify.annotations.NullMarked;
