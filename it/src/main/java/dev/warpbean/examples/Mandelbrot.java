package dev.warpbean.examples;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.ChildLaunch;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * Draws the Mandelbrot set by dynamic parallelism. A block looks at the border of its square. If
 * that is of one colour it fills the square, and otherwise it launches a grid for the quarters, or
 * at last for the pixels.
 */
public final class Mandelbrot {
  private static final int SIDE = 512;
  private static final int FIRST_SQUARE = 128;
  private static final int LAST_SQUARE = 32;
  private static final int THREADS = 32;
  private static final int MOST_STEPS = 64;

  private Mandelbrot() {}

  static float shade(int x, int y) {
    float real = x * 3f / SIDE - 2.2f;
    float imaginary = y * 3f / SIDE - 1.5f;
    float re = 0;
    float im = 0;
    int steps = 0;
    for (; steps < MOST_STEPS && re * re + im * im <= 4; steps++) {
      float next = re * re - im * im + real;
      im = 2 * re * im + imaginary;
      re = next;
    }
    return FloatMath.sqrt((float) (steps % MOST_STEPS) / MOST_STEPS);
  }

  @GpuKernel
  static void squares(float[][] picture, int left, int top, int side) {
    int x = left + BlockIdx.x() * side;
    int y = top + BlockIdx.y() * side;
    float corner = shade(x, y);
    boolean same = true;
    for (int i = ThreadIdx.x(); i < side; i += THREADS) {
      same &=
          shade(x + i, y) == corner
              && shade(x + i, y + side - 1) == corner
              && shade(x, y + i) == corner
              && shade(x + side - 1, y + i) == corner;
    }
    if (Block.syncAnd(same)) {
      for (int i = ThreadIdx.x(); i < side * side; i += THREADS) {
        picture[y + i / side][x + i % side] = corner;
      }
    } else if (ThreadIdx.x() == 0 && side > LAST_SQUARE) {
      ChildLaunch.grid(2, 2).block(THREADS).run(() -> squares(picture, x, y, side / 2));
    } else if (ThreadIdx.x() == 0) {
      ChildLaunch.grid(1)
          .block(side, side)
          .run(() -> pixel(picture, x + ThreadIdx.x(), y + ThreadIdx.y()));
    }
  }

  private static void pixel(float[][] picture, int x, int y) {
    picture[y][x] = shade(x, y);
  }

  /** Writes the file that {@code --out=FILE} names, or else mandelbrot.png. */
  public static void main(String[] args) throws IOException {
    Path file = Path.of(args.length > 0 ? args[0].replaceFirst("^--out=", "") : "mandelbrot.png");
    float[][] picture = new float[SIDE][SIDE];
    try (Device device = Devices.open(Mandelbrot.class)) {
      Launch launch = Launch.grid(SIDE / FIRST_SQUARE, SIDE / FIRST_SQUARE).block(THREADS);
      MandelbrotKernels.on(device).squares(launch, picture, 0, 0, FIRST_SQUARE);
      if (IntStream.range(0, SIDE * SIDE)
          .anyMatch(i -> picture[i / SIDE][i % SIDE] != shade(i % SIDE, i / SIDE))) {
        throw new IllegalStateException("The picture differs from plain Java's.");
      }
      Pictures.writePng(picture, file);
      System.out.printf("%s: wrote %s, which is as in plain Java.%n", device.name(), file);
    }
  }
}
