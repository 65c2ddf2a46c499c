/** Measures Warpbean against what a user would otherwise write. */
@NullMarked
package dev.warpbean.benchmarks;

import org.jspecify.annotations.NullMarked;
