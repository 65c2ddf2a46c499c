/**
 * Turns a tile kernel, whose body runs once for each block, into code for that block's threads.
 *
 * <p>Every thread runs the scalar code, with the same results. Workers hold the tiles in their
 * registers, each a part. If factors of products come straight from arrays, loaders run the scalar
 * code too, ahead of the workers, and copy those to shared memory. So any loop is pipelined as it
 * stands. Not API.
 */
@NullMarked
package dev.warpbean.processor.internal.tiles;

import org.jspecify.annotations.NullMarked;
