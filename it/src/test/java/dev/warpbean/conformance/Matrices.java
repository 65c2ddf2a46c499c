package dev.warpbean.conformance;

import dev.warpbean.device.BFloat16;
import dev.warpbean.device.Half;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes the matrices of the tiles' tests. */
final class Matrices {
  private Matrices() {}

  interface Element {
    double at(int row, int column);
  }

  static float[][] of(int rows, int columns, Element element) {
    float[][] matrix = new float[rows][columns];
    for (int i = 0; i < rows * columns; i++) {
      matrix[i / columns][i % columns] = (float) element.at(i / columns, i % columns);
    }
    return matrix;
  }

  /** Whole numbers from -8 to 8, so that any sum of their products is exact. */
  static float[][] whole(int rows, int columns, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return of(rows, columns, (r, c) -> random.nextInt(-8, 9));
  }

  /** Of many sizes and both signs, so that the order of a sum shows. */
  static float[][] rough(int rows, int columns, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return of(rows, columns, (r, c) -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-6, 7)));
  }

  static float[][] transposed(float[][] matrix) {
    return of(matrix[0].length, matrix.length, (r, c) -> matrix[c][r]);
  }

  static float[][] product(float[][] a, float[][] b) {
    return of(
        a.length,
        b[0].length,
        (r, c) -> IntStream.range(0, b.length).mapToDouble(k -> (double) a[r][k] * b[k][c]).sum());
  }

  static Half[][] halves(float[][] matrix) {
    return boxed(matrix, Half::of, Half[]::new, Half[][]::new);
  }

  static BFloat16[][] bfloat16s(float[][] matrix) {
    return boxed(matrix, BFloat16::of, BFloat16[]::new, BFloat16[][]::new);
  }

  static byte[][] bytes(float[][] matrix) {
    byte[][] bytes = new byte[matrix.length][matrix[0].length];
    for (int i = 0; i < matrix.length * matrix[0].length; i++) {
      bytes[i % matrix.length][i / matrix.length] =
          (byte) matrix[i % matrix.length][i / matrix.length];
    }
    return bytes;
  }

  /** Blocks for tiles of this shape, with x along a row. */
  static Launch covering(float[][] matrix, int rows, int columns) {
    return Launch.grid(
        (matrix[0].length + columns - 1) / columns, (matrix.length + rows - 1) / rows);
  }

  private static <T> T[][] boxed(
      float[][] matrix, DoubleFunction<T> box, IntFunction<T[]> row, IntFunction<T[][]> rows) {
    return Arrays.stream(matrix)
        .map(
            each ->
                IntStream.range(0, each.length)
                    .mapToDouble(i -> each[i])
                    .mapToObj(box)
                    .toArray(row))
        .toArray(rows);
  }
}
