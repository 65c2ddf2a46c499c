<#assign stored = {"float": "Float", "int": "Integer", "byte": "Byte", "Half": "Half", "BFloat16": "BFloat16"}>
package dev.warpbean.device;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * A small matrix that one block of a {@link dev.warpbean.GpuTiles} kernel holds. It never changes: each method gives a new one.
 *
 * <p>Its sizes are powers of two that the build knows. Its elements are boxed primitives, {@link Half}s, {@link BFloat16}s,
 * enums, records or objects with final fields, all of one type; a GPU does no boxing. The lambdas here may run in any order and more than once, so they must change nothing.
 *
 * @param <T> the type of the elements
 */
public final class Tile<T> {
  private final int rows;
  private final int columns;
  private final Object[] cells;

  /** Computes from an element and its place in the tile. */
  @FunctionalInterface
  public interface Indexed<T, R> {
    /** The new element. */
    R apply(T value, int row, int column);
  }

  private interface Cell<T> {
    T at(int row, int column);
  }

  private Tile(int rows, int columns, Cell<? extends T> cell) {
    this.rows = rows;
    this.columns = columns;
    this.cells = new Object[rows * columns];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = Objects.requireNonNull(cell.at(i / columns, i % columns), "A tile cannot hold null");
    }
  }

  /** A tile of zeros. */
  public static Tile<Float> floats(int rows, int columns) {
    return new Tile<>(rows, columns, (r, c) -> 0f);
  }

  /** A tile of zeros. */
  public static Tile<Integer> ints(int rows, int columns) {
    return new Tile<>(rows, columns, (r, c) -> 0);
  }
<#list stored as type, box>

  /** The part of the array from {@code [row][column]} on. What lies outside the array is zero. */
  public static Tile<${box}> load(${type}[][] array, int row, int column, int rows, int columns) {
    Objects.requireNonNull(array);
    return new Tile<>(rows, columns, (r, c) -> TileElements.has(array, row + r) ? read(array[row + r], column + c) : TileElements.to${box}(0));
  }

  /** A tile of one row, from {@code [index]} on. What lies outside the array is zero. */
  public static Tile<${box}> load(${type}[] array, int index, int length) {
    return load(new ${type}[][] {array}, 0, index, 1, length);
  }

  private static ${type} read(${type}[] array, int index) {
    return TileElements.reads(array, array.length, index) ? array[index] : TileElements.to${box}(0);
  }

  /** Writes the numbers from {@code [row][column]} on, as ${type?matches("[a-z]+")?then("a cast converts them", "{@code " + type + ".of} rounds them")}. What would lie outside the array is left out. */
  public void store(${type}[][] array, int row, int column) {
    for (int r = 0; r < rows; r++) {
      for (int c = 0; c < columns && TileElements.has(array, row + r); c++) {
        ${type} value = TileElements.to${box}(at(r, c));
        if (TileElements.writes(array[row + r], array[row + r].length, column + c, value)) {
          array[row + r][column + c] = value;
        }
      }
    }
  }

  /** As {@link #store(${type}[][], int, int)}, for a tile of one row or one column. */
  public void store(${type}[] array, int index) {
    requireShape(rows == 1 || columns == 1, "one row or one column");
    (rows == 1 ? this : transpose()).store(new ${type}[][] {array}, 0, index);
  }
</#list>

  /** The number of rows, which counts as a constant. */
  public int rows() {
    return rows;
  }

  /** The number of columns, which counts as a constant. */
  public int columns() {
    return columns;
  }
<#list {"Floats": "Float", "Halves": "Half", "BFloat16s": "BFloat16"} as plural, box>

  /** Each number as the nearest {@code ${box}}. */
  public Tile<${box}> to${plural}() {
    return map(TileElements::to${box});
  }
</#list>

  /** With rows for columns. */
  public Tile<T> transpose() {
    return new Tile<>(columns, rows, (r, c) -> at(c, r));
  }

  /** The function's result for each element. */
  public <R> Tile<R> map(Function<? super T, ? extends R> function) {
    return new Tile<>(rows, columns, (r, c) -> function.apply(at(r, c)));
  }

  /**
   * The function's result for each element and the one in the same place of {@code other}. A tile of one row is repeated down the
   * other's rows, and one of one column across its columns.
   */
  public <U, R> Tile<R> map(Tile<U> other, BiFunction<? super T, ? super U, ? extends R> function) {
    requireShape(
        (rows == other.rows || rows == 1 || other.rows == 1) && (columns == other.columns || columns == 1 || other.columns == 1),
        "the other's sizes, or 1");
    return new Tile<>(
        Math.max(rows, other.rows),
        Math.max(columns, other.columns),
        (r, c) -> function.apply(at(r % rows, c % columns), other.at(r % other.rows, c % other.columns)));
  }

  /** The function's result for each element, with its row and column in this tile. */
  public <R> Tile<R> mapIndexed(Indexed<? super T, ? extends R> function) {
    return new Tile<>(rows, columns, (r, c) -> function.apply(at(r, c), r, c));
  }

  /**
   * A tile of one column, with each row combined into one value. The operator should be associative and commutative, as a sum or
   * a maximum is.
   *
   * <p>The order is the same on every device. First each even element is combined with the next. Then the first half of the results
   * is combined with the second, element by element, until one is left.
   */
  public Tile<T> reduceRows(BinaryOperator<T> operator) {
    Tile<T> rest = columns == 1 ? this : new Tile<>(rows, columns / 2, (r, c) -> operator.apply(at(r, 2 * c), at(r, 2 * c + 1)));
    while (rest.columns > 1) {
      Tile<T> wide = rest;
      int half = wide.columns / 2;
      rest = new Tile<>(rows, half, (r, c) -> operator.apply(wide.at(r, c), wide.at(r, c + half)));
    }
    return rest;
  }

  /** As {@link #reduceRows}, but it gives one row, with each column combined into one value. */
  public Tile<T> reduceColumns(BinaryOperator<T> operator) {
    return transpose().reduceRows(operator).transpose();
  }

  /**
   * {@code sum} plus the matrix product of this tile and {@code right}. Each size is at least 16, and the inner one for bytes 32.
   *
   * <ul>
   *   <li>{@code Half}s and {@code BFloat16}s add to {@code Float}s on the tensor cores, in the hardware's order. With k columns in this
   *       tile, a result is within (k + 1) 2<sup>-22</sup> of the exact one, relative to the sum of the magnitudes of all its terms.
   *   <li>{@code Byte}s add to {@code Integer}s on the tensor cores, exactly.
   *   <li>{@code Float}s add to {@code Float}s as a loop of {@link Math#fma} does, without the tensor cores.
   * </ul>
   */
  public <S> Tile<S> matmul(Tile<T> right, Tile<S> sum) {
    requireShape(columns == right.rows && rows == sum.rows && right.columns == sum.columns, "the sizes of a product");
    Object[] results = TileElements.product(cells, right.cells, sum.cells, columns);
    return new Tile<>(rows, sum.columns, (r, c) -> element(results[r * sum.columns + c]));
  }

  /**
   * As {@link #matmul}, for {@code Float}s on the tensor cores. Each factor first loses the last 13 of its 24 significant bits.
   */
  public Tile<Float> matmulTf32(Tile<Float> right, Tile<Float> sum) {
    return map(TileElements::toTf32).matmul(right.map(TileElements::toTf32), sum);
  }

  private T at(int row, int column) {
    return element(cells[row * columns + column]);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // There is no array of a type parameter.
  private static <E> E element(Object cell) {
    return (E) cell;
  }

  /** The build has refused it already, unless the method is called outside a kernel. */
  private void requireShape(boolean fits, String wanted) {
    if (!fits) {
      throw new IllegalArgumentException("A tile of " + rows + " x " + columns + " does not have " + wanted + ".");
    }
  }
}
