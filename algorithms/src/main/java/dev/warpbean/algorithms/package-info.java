/** Ready-made work on device arrays; start at {@link dev.warpbean.algorithms.Algorithms}. */
@NullMarked
package dev.warpbean.algorithms;

import org.jspecify.annotations.NullMarked;
