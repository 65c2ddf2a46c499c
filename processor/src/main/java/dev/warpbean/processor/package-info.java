/** The annotation processor. Put it in {@code annotationProcessorPaths}; it has no other API. */
@NullMarked
package dev.warpbean.processor;

import org.jspecify.annotations.NullMarked;
