package dev.warpbean.runtime;

import static dev.warpbean.runtime.internal.Sizes.threadSlots;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpbean.runtime.internal.BuildOutput;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.LoadedKernel;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel needs on one device, from which a launch shape can be computed. A launcher gives it
 * through a method such as {@code saxpyInfo()}. The JVM has no registers, local or constant memory,
 * and reports 0 for them.
 */
public final class KernelInfo {
  /** Ties go to the earlier size: middling blocks balance load best and cost least to start. */
  private static final int[] BLOCK_SIZES = {256, 128, 512, 64, 1024, 32};

  final KernelSpec spec;
  final LoadedKernel loaded;
  private final BuildOutput output;
  private final Device device;
  private volatile @Nullable Choice lastChoice;

  private record Choice(int sharedBytes, int blockSize) {}

  KernelInfo(BuildOutput output, LoadedKernel loaded, Device device) {
    this.device = device;
    this.output = output;
    this.spec = loaded.spec();
    this.loaded = loaded;
  }

  /** The kernel's class and name, as {@code Blas.saxpy}. */
  public String name() {
    return spec.name();
  }

  /** The kernel's name in CUDA's tools. */
  public String symbol() {
    return spec.symbol();
  }

  /** Registers for each thread. */
  public int registers() {
    return loaded.resources().registers();
  }

  /** Shared memory for each block, without what a launch adds. */
  public int sharedBytes() {
    return loaded.resources().sharedBytes();
  }

  /** Local memory for each thread: arrays and spilled values that are not in registers. */
  public int localBytes() {
    return loaded.resources().localBytes();
  }

  /** Constant memory. */
  public int constantBytes() {
    return loaded.resources().constantBytes();
  }

  /** The most threads that a block of this kernel can have. */
  public int maxBlockSize() {
    return loaded.resources().maxBlockSize();
  }

  /** The most that {@link Launch#sharedBytes} can be. */
  public int maxLaunchSharedBytes() {
    return device.info().sharedBytesPerBlock() - sharedBytes();
  }

  /** The architecture of the machine code in use, as {@code sm_90}, or {@code jvm}. */
  public String architecture() {
    return loaded.resources().architecture();
  }

  /** The CUDA C++ of the kernel's class, or of its hand-written file. */
  public String cudaSource() {
    return new String(
        output
            .read(".cu")
            .orElseThrow(() -> new DeviceException(output.path() + ".cu was left out of the jar.")),
        UTF_8);
  }

  /** The share of the device's thread slots, from 0 to 1, that such blocks fill. */
  public double occupancy(int blockSize, int launchSharedBytes) {
    return (double) blocksPerMultiprocessor(blockSize, launchSharedBytes)
        * threadSlots(blockSize)
        / device.info().threadsPerMultiprocessor();
  }

  /** How many such blocks the device holds at once, which is the largest cooperative grid. */
  public int maxResidentBlocks(int blockSize, int launchSharedBytes) {
    return blocksPerMultiprocessor(blockSize, launchSharedBytes) * device.info().multiprocessors();
  }

  /**
   * The size of block that {@link Launch#over} takes: the declared one, or one of best occupancy.
   */
  public int bestBlockSize(int launchSharedBytes) {
    Choice choice = lastChoice;
    if (choice == null || choice.sharedBytes != launchSharedBytes) {
      choice = new Choice(launchSharedBytes, chooseBlockSize(launchSharedBytes));
      lastChoice = choice;
    }
    return choice.blockSize;
  }

  /**
   * For a team kernel, {@code league} with the sizes that a launch would have.
   *
   * @throws IllegalArgumentException if the launch would be refused
   */
  public League sized(League league) {
    return league.sizedFor(this);
  }

  private int chooseBlockSize(int launchSharedBytes) {
    Dim3 declared = spec.block();
    if (declared != null) {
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
    boolean fits = blockSize <= maxBlockSize() && launchSharedBytes <= maxLaunchSharedBytes();
    return fits
        ? device.whileOpen(() -> loaded.blocksPerMultiprocessor(blockSize, launchSharedBytes))
        : 0;
  }

  @Override
  public String toString() {
    return name()
        + " on "
        + architecture()
        + ": "
        + registers()
        + " registers, "
        + sharedBytes()
        + " shared and "
        + localBytes()
        + " local bytes";
  }
}
