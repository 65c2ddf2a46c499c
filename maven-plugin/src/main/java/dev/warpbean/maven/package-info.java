/** The goals {@code cuda:compile} and {@code cuda:test-compile}. */
@NullMarked
package dev.warpbean.maven;

import org.jspecify.annotations.NullMarked;
