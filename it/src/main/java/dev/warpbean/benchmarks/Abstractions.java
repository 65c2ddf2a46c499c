package dev.warpbean.benchmarks;

import dev.warpbean.GpuKernel;
import dev.warpbean.MathMode;
import dev.warpbean.Unroll;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.GridDim;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Warp;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The other way of writing three kernels: one without its records, and two with more. */
final class Abstractions {
  private static final int BLOCK = ComputeBound.BLOCK;

  private Abstractions() {}

  @GpuKernel(block = BLOCK, math = MathMode.FUSED)
  static void flatNbody(float[] bodies, float[] pulls) {
    float[] tile = Shared.floats(4 * BLOCK);
    int i = GlobalIdx.x();
    float x = bodies[4 * i];
    float y = bodies[4 * i + 1];
    float z = bodies[4 * i + 2];
    float pullX = 0;
    float pullY = 0;
    float pullZ = 0;
    for (int start = 0; start < bodies.length; start += 4 * BLOCK) {
      for (int k = 0; k < 4; k++) {
        tile[4 * ThreadIdx.x() + k] = bodies[start + 4 * ThreadIdx.x() + k];
      }
      Block.sync();
      for (@Unroll(32) int j = 0; j < BLOCK; j++) {
        float dx = tile[4 * j] - x;
        float dy = tile[4 * j + 1] - y;
        float dz = tile[4 * j + 2] - z;
        float inverse = FloatMath.rsqrt(dx * dx + dy * dy + dz * dz + ComputeBound.SOFTENING);
        float weight = tile[4 * j + 3] * inverse * inverse * inverse;
        pullX += dx * weight;
        pullY += dy * weight;
        pullZ += dz * weight;
      }
      Block.sync();
    }
    pulls[3 * i] = pullX;
    pulls[3 * i + 1] = pullY;
    pulls[3 * i + 2] = pullZ;
  }

  record Complex(float re, float im) {
    Complex squared() {
      return new Complex(re * re - im * im, 2 * re * im);
    }

    Complex plus(Complex other) {
      return new Complex(re + other.re, im + other.im);
    }

    float norm() {
      return re * re + im * im;
    }
  }

  static <T> int stepsWhile(T value, Predicate<T> test, UnaryOperator<T> step, int most) {
    int count = 0;
    while (count < most && test.test(value)) {
      value = step.apply(value);
      count++;
    }
    return count;
  }

  @GpuKernel
  static void mandelbrot(int[][] steps, float left, float top, float pixel, int most) {
    int x = GlobalIdx.x();
    int y = GlobalIdx.y();
    if (y < steps.length && x < steps[y].length) {
      Complex c = new Complex(left + x * pixel, top + y * pixel);
      steps[y][x] =
          stepsWhile(new Complex(0, 0), z -> z.norm() <= 4, z -> z.squared().plus(c), most);
    }
  }

  static <T> T foldOverGrid(int n, T value, IntFunction<T> element, BinaryOperator<T> operator) {
    for (int i = GlobalIdx.x(); i < n; i += GridDim.x() * BlockDim.x()) {
      value = operator.apply(value, element.apply(i));
    }
    return value;
  }

  @GpuKernel
  static void sum(float[] x, int n, float[] total) {
    float sum = MemoryBound.overWarp(foldOverGrid(n, 0f, i -> x[i], Float::sum));
    if (Warp.laneId() == 0) {
      Atomics.add(total, 0, sum);
    }
  }
}
