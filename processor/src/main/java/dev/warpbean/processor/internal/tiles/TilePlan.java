package dev.warpbean.processor.internal.tiles;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The threads and the shared memory of a tile kernel's block. That memory has, in this order: the
 * barriers, the slots of loads outside loops, the scratch memory, and as many stages as fit.
 *
 * @param sites how many loads the loaders make
 * @param stageBytes for one slot of each such load in a loop
 * @param rereads whether a block may read what it has stored, even with its arrays apart
 */
public record TilePlan(
    int workers,
    int sites,
    boolean hasProducts,
    int scratch,
    int stagesStart,
    int stageBytes,
    boolean rereads) {
  /** What a block can have on Hopper, which has the most. */
  static final int MOST_SHARED_BYTES = 227 << 10;

  /** These mirror tile_threads.cuh. */
  static final int MOST_SITES = 15;

  private static final int MOST_STAGES = 4;
  private static final int LOADERS = 128;

  /** With these rows of the grid, the blocks that an H100 runs at once cover about a square. */
  private static final int BAND = 8;

  public int threads() {
    return workers + (sites > 0 ? LOADERS : 0);
  }

  public int leastSharedBytes() {
    return stagesStart + stageBytes;
  }

  /** The most that it has a use for. */
  public int sharedBytes() {
    return stageBytes == 0
        ? stagesStart
        : stagesStart
            + Math.min(MOST_STAGES, (MOST_SHARED_BYTES - stagesStart) / stageBytes) * stageBytes;
  }

  /** As a {@code wb::TilePlan}. */
  public String code() {
    return Stream.<Object>of(
            workers, sites, scratch, stagesStart, stageBytes, rereads, hasProducts ? BAND : 1)
        .map(String::valueOf)
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
