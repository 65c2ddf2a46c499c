/** Finding nvcc, describing a call of it, and running it. Free of Maven's API. Not API. */
@NullMarked
package dev.warpbean.maven.internal;

import org.jspecify.annotations.NullMarked;
