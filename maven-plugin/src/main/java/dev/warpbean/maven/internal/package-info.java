/** The nvcc step, for the goals and the command line. Free of Maven's API. Not API. */
@NullMarked
package dev.warpbean.maven.internal;

import org.jspecify.annotations.NullMarked;
