package dev.warpbean.runtime.internal.launch;

import static dev.warpbean.runtime.internal.data.Sizes.toCover;

import dev.warpbean.device.Warp;
import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.manifest.TileBlock;

/**
 * Turns a {@link LaunchRequest} into a grid and a block, or refuses it. The same for both backends.
 */
final class LaunchRules {
  private static final int MAX_BLOCK_THREADS = 1024;
  private static final int MAX_BLOCK_Z = 64;
  private static final int MAX_GRID_Y_AND_Z = 65535;

  private LaunchRules() {}

  /** Fills {@code shape}; allocates nothing unless it refuses. */
  static void resolve(LaunchRequest launch, KernelCore kernel, Geometry shape) {
    TileBlock tiles = kernel.spec.tiles();
    if (tiles != null) {
      resolveTiles(launch, kernel, tiles, shape);
      return;
    }
    checkSharedMemory(launch, kernel);
    shape.sharedBytes = launch.sharedBytes();
    shape.cooperative = launch.cooperative();
    resolveBlock(launch, kernel, shape);
    resolveGrid(launch, kernel, shape);
    checkCooperation(kernel, shape);
  }

  private static void resolveTiles(
      LaunchRequest launch, KernelCore kernel, TileBlock tiles, Geometry shape) {
    if (launch.unit() != LaunchRequest.Unit.BLOCKS
        || launch.block() != null
        || launch.sharedBytes() > 0
        || launch.cooperative()) {
      throw refusal(
          kernel,
          "the build has chosen a tile kernel's threads and shared memory. Give it only a"
              + " Launch.grid(…)");
    } else if (tiles.leastSharedBytes() > kernel.maxLaunchSharedBytes()) {
      throw refusal(
          kernel,
          "its tiles need "
              + tiles.leastSharedBytes()
              + " bytes of shared memory, but at most "
              + kernel.maxLaunchSharedBytes()
              + " fit in a block of this device. Use smaller tiles");
    }
    shape.sharedBytes = Math.min(tiles.sharedBytes(), kernel.maxLaunchSharedBytes());
    shape.cooperative = false;
    shape.setBlock(kernel.resources().maxBlockSize(), 1, 1);
    resolveGrid(launch, kernel, shape);
  }

  private static void checkSharedMemory(LaunchRequest launch, KernelCore kernel) {
    if (launch.sharedBytes() > kernel.maxLaunchSharedBytes()) {
      throw refusal(
          kernel,
          "it asks for "
              + launch.sharedBytes()
              + " bytes of shared memory, but at most "
              + kernel.maxLaunchSharedBytes()
              + " fit in a block of this device beside the kernel's own "
              + kernel.resources().sharedBytes());
    }
  }

  private static void resolveBlock(LaunchRequest launch, KernelCore kernel, Geometry shape) {
    Dim3 declared = kernel.spec.block();
    Dim3 block = launch.block() != null ? launch.block() : declared;
    if (block == null) {
      if (launch.unit() == LaunchRequest.Unit.BLOCKS) {
        throw refusal(
            kernel, launch + " names no block, and the kernel declares none. Add .block(…)");
      }
      spread(kernel.bestBlockSize(launch.sharedBytes()), launch, shape);
      return;
    }
    if (declared != null && !sameShape(declared, block)) {
      throw refusal(
          kernel,
          "block "
              + block
              + " differs from the kernel's declared block "
              + declared
              + ". Leave .block(…) out");
    }
    if (block.z() > MAX_BLOCK_Z) {
      throw refusal(
          kernel, "block " + block + " is over the limit of " + MAX_BLOCK_Z + " threads in z");
    }
    double threads = (double) block.x() * block.y() * block.z();
    if (threads > MAX_BLOCK_THREADS) {
      throw refusal(
          kernel,
          "block " + block + " is over the limit of " + MAX_BLOCK_THREADS + " threads in a block");
    }
    if (threads > kernel.resources().maxBlockSize()) {
      throw refusal(
          kernel,
          "block "
              + block
              + " is over the limit of "
              + kernel.resources().maxBlockSize()
              + " threads that the kernel's "
              + kernel.resources().registers()
              + " registers allow. Declare the block in @GpuKernel, and the compiler will fit them"
              + " to it");
    }
    shape.setBlock(block.x(), block.y(), block.z());
  }

  /** A record's own equals costs tens of milliseconds at first use. */
  private static boolean sameShape(Dim3 a, Dim3 b) {
    return a.x() == b.x() && a.y() == b.y() && a.z() == b.z();
  }

  /** Keeps a whole warp along x, so that neighbouring lanes touch neighbouring memory. */
  private static void spread(int threads, LaunchRequest launch, Geometry shape) {
    int rows = threads / Warp.SIZE;
    if (launch.y() > 1) {
      shape.setBlock(Warp.SIZE, rows, 1);
    } else if (launch.z() > 1) {
      shape.setBlock(Warp.SIZE, 1, rows);
    } else {
      shape.setBlock(threads, 1, 1);
    }
  }

  private static void resolveGrid(LaunchRequest launch, KernelCore kernel, Geometry shape) {
    long x = launch.x();
    long y = launch.y();
    long z = launch.z();
    if (launch.unit() == LaunchRequest.Unit.THREADS) {
      // A long division is slow enough to show in a launch.
      x = toCover(x, shape.blockX);
      y = y <= 1 ? y : toCover(y, shape.blockY);
      z = z <= 1 ? z : toCover(z, shape.blockZ);
    } else if (launch.unit() == LaunchRequest.Unit.RESIDENT) {
      x = kernel.maxResidentBlocks(shape.blockSize(), shape.sharedBytes);
    }
    checkAxis(kernel, "x", x, Integer.MAX_VALUE);
    checkAxis(kernel, "y", y, MAX_GRID_Y_AND_Z);
    checkAxis(kernel, "z", z, MAX_GRID_Y_AND_Z);
    if (kernel.spec.usesIntIndex() && x * shape.blockX > 1L << 31) {
      throw refusal(
          kernel,
          "it starts "
              + x * shape.blockX
              + " threads in x, so GlobalIdx.x() would overflow past 2147483648. Use"
              + " GlobalIdx.longX()");
    }
    shape.setGrid((int) x, (int) y, (int) z);
  }

  private static void checkAxis(KernelCore kernel, String axis, long blocks, int limit) {
    if (blocks > limit) {
      throw refusal(
          kernel, "a grid of " + blocks + " blocks in " + axis + " is over the limit of " + limit);
    }
  }

  private static void checkCooperation(KernelCore kernel, Geometry shape) {
    if (!shape.cooperative) {
      if (kernel.spec.syncsGrid()) {
        throw refusal(
            kernel, "it calls Grid.sync(), so it needs Launch.cooperative() or Launch.resident()");
      }
      return;
    }
    if (kernel.spec.launchesChildren()) {
      throw refusal(kernel, "it launches child grids, which CUDA forbids in a cooperative launch");
    }
    int fits = kernel.maxResidentBlocks(shape.blockSize(), shape.sharedBytes);
    if (shape.blocks() > fits) {
      throw refusal(
          kernel,
          "a cooperative grid must be resident all at once, but "
              + shape.blocks()
              + " blocks of "
              + shape.blockSize()
              + " threads are not: at most "
              + fits
              + " blocks would fit. Launch.resident() picks that number");
    }
  }

  static IllegalArgumentException refusal(KernelCore kernel, String reason) {
    return new IllegalArgumentException("Cannot launch " + kernel.name() + ": " + reason + ".");
  }
}
