package dev.warpbean.runtime.internal.manifest;

/**
 * What a block of a tile kernel is on a GPU. On the JVM it is one thread.
 *
 * @param sharedBytes the most that it has a use for. With less, it loads less far ahead
 */
public record TileBlock(int threads, int leastSharedBytes, int sharedBytes) {
  static TileBlock read(Entries kernel) {
    return new TileBlock(
        kernel.number("tiles.threads"),
        kernel.number("tiles.leastSharedBytes"),
        kernel.number("tiles.sharedBytes"));
  }
}
