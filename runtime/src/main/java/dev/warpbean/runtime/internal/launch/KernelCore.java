package dev.warpbean.runtime.internal.launch;

import static dev.warpbean.runtime.internal.data.Sizes.threadSlots;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.DeviceInfo;
import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import dev.warpbean.runtime.internal.manifest.BuildOutput;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import dev.warpbean.runtime.internal.streams.DeviceCore;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@code KernelInfo}: a loaded kernel, and the blocks that suit it. */
public final class KernelCore {
  /** Ties go to the earlier size: middling blocks balance load best and cost least to start. */
  private static final int[] BLOCK_SIZES = {256, 128, 512, 64, 1024, 32};

  public final KernelSpec spec;
  public final LoadedKernel loaded;
  private final BuildOutput output;
  private final DeviceCore device;
  private volatile @Nullable Choice lastChoice;

  private record Choice(int sharedBytes, int blockSize) {}

  KernelCore(BuildOutput output, LoadedKernel loaded, DeviceCore device) {
    this.device = device;
    this.output = output;
    this.spec = loaded.spec();
    this.loaded = loaded;
  }

  public String name() {
    return spec.name();
  }

  public LoadedKernel.Resources resources() {
    return loaded.resources();
  }

  public int maxLaunchSharedBytes() {
    return info().sharedBytesPerBlock() - resources().sharedBytes();
  }

  public String cudaSource() {
    return new String(
        output
            .read(".cu")
            .orElseThrow(() -> new DeviceException(output.path() + ".cu was left out of the jar.")),
        UTF_8);
  }

  public double occupancy(int blockSize, int launchSharedBytes) {
    return (double) blocksPerMultiprocessor(blockSize, launchSharedBytes)
        * threadSlots(blockSize)
        / info().threadsPerMultiprocessor();
  }

  public int maxResidentBlocks(int blockSize, int launchSharedBytes) {
    return blocksPerMultiprocessor(blockSize, launchSharedBytes) * info().multiprocessors();
  }

  public int bestBlockSize(int launchSharedBytes) {
    Choice choice = lastChoice;
    if (choice == null || choice.sharedBytes != launchSharedBytes) {
      choice = new Choice(launchSharedBytes, chooseBlockSize(launchSharedBytes));
      lastChoice = choice;
    }
    return choice.blockSize;
  }

  private int chooseBlockSize(int launchSharedBytes) {
    Dim3 declared = spec.block();
    if (spec.tiles() != null) {
      return resources().maxBlockSize();
    } else if (declared != null) {
      return declared.x() * declared.y() * declared.z();
    }
    int best = BLOCK_SIZES[0];
    double bestOccupancy = 0;
    for (int size : BLOCK_SIZES) {
      double occupancy = occupancy(size, launchSharedBytes);
      if (occupancy > bestOccupancy) {
        best = size;
        bestOccupancy = occupancy;
      }
    }
    return best;
  }

  private int blocksPerMultiprocessor(int blockSize, int launchSharedBytes) {
    if (blockSize < 1 || launchSharedBytes < 0) {
      throw new IllegalArgumentException(
          "A block needs at least 1 thread and 0 shared bytes, not "
              + blockSize
              + " and "
              + launchSharedBytes);
    }
    boolean fits =
        blockSize <= resources().maxBlockSize() && launchSharedBytes <= maxLaunchSharedBytes();
    return fits
        ? device.whileOpen(() -> loaded.blocksPerMultiprocessor(blockSize, launchSharedBytes))
        : 0;
  }

  private DeviceInfo info() {
    return device.backend.info();
  }
}
