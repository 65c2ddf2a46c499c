package dev.warpbean.examples;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;

/** A Gaussian blur and a Sobel edge detector, as kernels that work on tiles in shared memory. */
final class EdgeFilter {
  private static final int TILE = 16;
  private static final int BLUR_RADIUS = 2;
  private static final float[] GAUSSIAN = {1 / 16f, 4 / 16f, 6 / 16f, 4 / 16f, 1 / 16f};

  /** The brightness at an offset from some pixel. */
  @FunctionalInterface
  interface Neighbourhood {
    float at(int dx, int dy);
  }

  private EdgeFilter() {}

  @GpuKernel(block = {TILE, TILE})
  static void blur(float[][] image, float[][] blurred) {
    float[][] tile = Shared.floats(TILE + 2 * BLUR_RADIUS, TILE + 2 * BLUR_RADIUS);
    Neighbourhood around = loadTile(image, tile, BLUR_RADIUS);
    if (GlobalIdx.y() < image.length && GlobalIdx.x() < image[0].length) {
      blurred[GlobalIdx.y()][GlobalIdx.x()] = gaussian(around);
    }
  }

  @GpuKernel(block = {TILE, TILE})
  static void edges(float[][] image, float[][] strength) {
    Neighbourhood around = loadTile(image, Shared.floats(TILE + 2, TILE + 2), 1);
    if (GlobalIdx.y() < image.length && GlobalIdx.x() < image[0].length) {
      strength[GlobalIdx.y()][GlobalIdx.x()] = sobel(around);
    }
  }

  /** The same two steps in plain Java, one pixel after another. */
  static float[][] onCpu(float[][] image) {
    return eachPixel(eachPixel(image, true), false);
  }

  /** The block's threads copy its pixels, and a border around them, into shared memory. */
  private static Neighbourhood loadTile(float[][] image, float[][] tile, int border) {
    int left = BlockIdx.x() * TILE - border;
    int top = BlockIdx.y() * TILE - border;
    for (int y = ThreadIdx.y(); y < tile.length; y += TILE) {
      for (int x = ThreadIdx.x(); x < tile[y].length; x += TILE) {
        tile[y][x] = nearest(image, left + x, top + y);
      }
    }
    Block.sync();
    return (dx, dy) -> tile[ThreadIdx.y() + border + dy][ThreadIdx.x() + border + dx];
  }

  private static float nearest(float[][] image, int x, int y) {
    float[] row = image[Math.max(0, Math.min(y, image.length - 1))];
    return row[Math.max(0, Math.min(x, row.length - 1))];
  }

  private static float gaussian(Neighbourhood pixels) {
    float sum = 0;
    for (int dy = -BLUR_RADIUS; dy <= BLUR_RADIUS; dy++) {
      for (int dx = -BLUR_RADIUS; dx <= BLUR_RADIUS; dx++) {
        sum += GAUSSIAN[dy + BLUR_RADIUS] * GAUSSIAN[dx + BLUR_RADIUS] * pixels.at(dx, dy);
      }
    }
    return sum;
  }

  private static float sobel(Neighbourhood pixels) {
    float across = 0;
    float down = 0;
    for (int d = -1; d <= 1; d++) {
      int weight = d == 0 ? 2 : 1;
      across += weight * (pixels.at(1, d) - pixels.at(-1, d));
      down += weight * (pixels.at(d, 1) - pixels.at(d, -1));
    }
    return (float) Math.sqrt(across * across + down * down);
  }

  private static float[][] eachPixel(float[][] image, boolean blur) {
    float[][] result = new float[image.length][image[0].length];
    for (int y = 0; y < image.length; y++) {
      for (int x = 0; x < image[y].length; x++) {
        int centreX = x;
        int centreY = y;
        Neighbourhood around = (dx, dy) -> nearest(image, centreX + dx, centreY + dy);
        result[y][x] = blur ? gaussian(around) : sobel(around);
      }
    }
    return result;
  }
}
