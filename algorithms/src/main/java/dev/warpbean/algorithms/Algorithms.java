package dev.warpbean.algorithms;

import static java.util.Objects.requireNonNull;

import dev.warpbean.device.BFloat16;
import dev.warpbean.device.Half;
import dev.warpbean.device.Tile;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceBooleans;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceChars;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceShorts;
import dev.warpbean.runtime.Stream;
import dev.warpbean.runtime.Temporaries;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Sorting, selection, grouping, random numbers and matrix products on device arrays.
 *
 * <pre>{@code
 * Algorithms gpu = Algorithms.on(device);
 * gpu.sort(prices, orders);                        // the orders move with their prices
 * DeviceInts best = gpu.topIndices(scores, 20);    // the caller closes it
 * }</pre>
 *
 * <p>Keys are numbers of any type, or chars, and compare as {@link Float#compare} and its kin do.
 * Values are any device array. A method takes all elements, row after row, unless its name says
 * rows; a row lies along the last dimension.
 *
 * <p>Work is queued on the stream. Only {@code nth}, {@code filter} and {@code groups} wait. A
 * graph can capture every method that returns nothing. The result of an {@code Into} method must
 * not share memory with its inputs. An object may be used by several threads.
 */
public final class Algorithms {
  private final Stream stream;

  private Algorithms(Stream stream) {
    this.stream = stream;
  }

  /** On the device's default stream. */
  public static Algorithms on(Device device) {
    return on(device.defaultStream());
  }

  /** On {@code stream}. */
  public static Algorithms on(Stream stream) {
    return new Algorithms(requireNonNull(stream, "The stream is null."));
  }

  /** Sorts in place, as {@link Arrays#sort} does. */
  public void sort(DeviceArray<?> keys) {
    sort(keys, Order.ASCENDING);
  }

  /** Sorts in place. */
  public void sort(DeviceArray<?> keys, Order order) {
    run(job -> new Sorting(job).sort(keys, null, order));
  }

  /** Sorts the keys, and moves each value with its key. Equal keys keep their order. */
  public void sort(DeviceArray<?> keys, DeviceArray<?> values) {
    sort(keys, values, Order.ASCENDING);
  }

  /** As {@link #sort(DeviceArray, DeviceArray)}, in either order. */
  public void sort(DeviceArray<?> keys, DeviceArray<?> values, Order order) {
    requirePairs(keys, values);
    run(job -> new Sorting(job).sort(keys, values, order));
  }

  /** Sorts each row by itself, in place. */
  public void sortRows(DeviceArray<?> keys, Order order) {
    run(job -> new Sorting(job).sortRows(keys, null, order));
  }

  /** Sorts each row by itself, and moves each value with its key. Equal keys keep their order. */
  public void sortRows(DeviceArray<?> keys, DeviceArray<?> values, Order order) {
    requirePairs(keys, values);
    run(job -> new Sorting(job).sortRows(keys, values, order));
  }

  private void requirePairs(DeviceArray<?> keys, DeviceArray<?> values) {
    Arguments.requireSameShape(keys, values);
    Arguments.requireApart(keys, values);
    Arguments.requireSameType(values, values, stream);
  }

  /**
   * The indices of the keys in their sorted order, with equal keys by index. The keys do not
   * change.
   */
  public DeviceInts sortedIndices(DeviceArray<?> keys, Order order) {
    Arguments.requireIntIndices(keys.length(), keys);
    return made(room -> room.ints(keys.length()), result -> sortedIndicesInto(result, keys, order));
  }

  /** As {@link #sortedIndices}. */
  public void sortedIndicesInto(DeviceInts result, DeviceArray<?> keys, Order order) {
    Arguments.requireIntIndices(keys.length(), keys);
    Arguments.requireResult(result, new long[] {keys.length()}, keys);
    run(job -> new Sorting(job).order(result, keys, order));
  }

  /** What a sort would leave at {@code index}. The keys do not change. */
  public byte nth(DeviceBytes keys, long index) {
    return nthAsArray(keys, index)[0];
  }

  /** What a sort would leave at {@code index}. The keys do not change. */
  public short nth(DeviceShorts keys, long index) {
    return nthAsArray(keys, index)[0];
  }

  /** What a sort would leave at {@code index}. The keys do not change. */
  public char nth(DeviceChars keys, long index) {
    return nthAsArray(keys, index)[0];
  }

  /** What a sort would leave at {@code index}. The keys do not change. */
  public int nth(DeviceInts keys, long index) {
    return nthAsArray(keys, index)[0];
  }

  /** What a sort would leave at {@code index}. The keys do not change. */
  public long nth(DeviceLongs keys, long index) {
    return nthAsArray(keys, index)[0];
  }

  /** What a sort would leave at {@code index}. The keys do not change. */
  public float nth(DeviceFloats keys, long index) {
    return nthAsArray(keys, index)[0];
  }

  /** What a sort would leave at {@code index}. The keys do not change. */
  public double nth(DeviceDoubles keys, long index) {
    return nthAsArray(keys, index)[0];
  }

  /** What a sort would leave at {@code index}. The keys do not change. */
  public Half nth(DeviceHalves keys, long index) {
    return nthAsArray(keys, index)[0];
  }

  /** What a sort would leave at {@code index}. The keys do not change. */
  public BFloat16 nth(DeviceBFloat16s keys, long index) {
    return nthAsArray(keys, index)[0];
  }

  private <A> A nthAsArray(DeviceArray<A> keys, long index) {
    try (DeviceArray<A> result =
        made(room -> room.like(keys, 1), one -> nthInto(one, keys, index))) {
      return result.toArray();
    }
  }

  /** As {@code nth}, into an array of one element. */
  public <A> void nthInto(DeviceArray<A> result, DeviceArray<A> keys, long index) {
    Objects.checkIndex(index, keys.length());
    Arguments.requireResult(Job.flat(result), new long[] {1}, keys);
    Arguments.requireSameType(keys, result, stream);
    run(job -> Selection.select(result, keys, index, job));
  }

  /** The indices of the {@code count} greatest keys, greatest first, with equal keys by index. */
  public DeviceInts topIndices(DeviceArray<?> keys, int count) {
    return topIndicesOfRows(Job.flat(keys), count);
  }

  /** As {@link #topIndices}, for as many as {@code result} holds. */
  public void topIndicesInto(DeviceInts result, DeviceArray<?> keys) {
    topIndicesOfRowsInto(result, Job.flat(keys));
  }

  /**
   * As {@link #topIndices} for each row: the result's rows hold {@code count} columns of the keys'
   * rows.
   */
  public DeviceInts topIndicesOfRows(DeviceArray<?> keys, int count) {
    long[] shape = topShape(keys, count);
    return made(room -> room.ints(shape), result -> topIndicesOfRowsInto(result, keys));
  }

  /** As {@link #topIndicesOfRows}, for as many as a row of {@code result} holds. */
  public void topIndicesOfRowsInto(DeviceInts result, DeviceArray<?> keys) {
    Arguments.requireResult(result, topShape(keys, Arguments.columns(result)), keys);
    int count = (int) Arguments.columns(result);
    int columns = (int) Arguments.columns(keys);
    if (result.length() == 0) {
      return;
    } else if (count <= Top.MOST && columns >= Top.LEAST_COLUMNS) {
      run(job -> Top.find(result, Keys.of(keys, Order.DESCENDING, job), columns, count, job));
    } else {
      run(job -> new Sorting(job).topOfRows(Job.flat(result), keys, count));
    }
  }

  private static long[] topShape(DeviceArray<?> keys, long count) {
    Arguments.requireIntIndices(Arguments.columns(keys), keys);
    Arguments.requireCount(count, Arguments.columns(keys), keys);
    long[] shape = keys.shape();
    shape[shape.length - 1] = count;
    return shape;
  }

  /** The values where the mask, which has their shape, is true; in their order, as one row. */
  public <T extends DeviceArray<?>> T filter(T values, DeviceBooleans mask) {
    Arguments.requireSameShape(values, mask);
    try (Job job = new Job(stream)) {
      return job.room().keep(Filter.filter(values, mask, job));
    }
  }

  /**
   * {@code result[i] = values[indices[i]]}, in the shape of the indices. A bad index is a fault.
   */
  public <T extends DeviceArray<?>> T gather(T values, DeviceInts indices) {
    return made(
        room -> room.like(values, indices.shape()), result -> gatherInto(result, values, indices));
  }

  /** As {@link #gather}. */
  public <T extends DeviceArray<?>> void gatherInto(T result, T values, DeviceInts indices) {
    Arguments.requireResult(result, indices.shape(), values, indices);
    Arguments.requireSameType(values, result, stream);
    run(
        job ->
            Moves.gather(
                Job.asWords(result),
                Job.asWords(values),
                Job.wordsPerElement(values),
                indices,
                job));
  }

  /**
   * {@code target[indices[i]] = values[i]}. As in a loop, the last value for an index stays. A bad
   * index is a fault.
   */
  public <T extends DeviceArray<?>> void scatter(T target, DeviceInts indices, T values) {
    Arguments.requireSameShape(indices, values);
    Arguments.requireIntIndices(values.length(), values);
    Arguments.requireApart(target, values);
    Arguments.requireSameType(values, target, stream);
    run(
        job ->
            Moves.scatter(
                Job.asWords(target),
                Job.asWords(values),
                Job.wordsPerElement(values),
                indices,
                job));
  }

  /**
   * For each key, what {@link Arrays#binarySearch} gives: its index in {@code sorted}, which here
   * is the first of equal ones, or else {@code -(insertion point) - 1}.
   */
  public <A> DeviceInts binarySearch(DeviceArray<A> sorted, DeviceArray<A> keys) {
    return made(room -> room.ints(keys.shape()), result -> binarySearchInto(result, sorted, keys));
  }

  /** As {@link #binarySearch}. */
  public <A> void binarySearchInto(DeviceInts result, DeviceArray<A> sorted, DeviceArray<A> keys) {
    Arguments.requireResult(result, keys.shape(), sorted, keys);
    Arguments.requireSameType(keys, sorted, stream);
    run(job -> Search.search(result, sorted, keys, job));
  }

  /** How often each number from 0 up to {@code binCount} occurs. Any other is a fault. */
  public DeviceLongs histogram(DeviceInts bins, int binCount) {
    return made(room -> room.longs(binCount), result -> histogramInto(result, bins));
  }

  /** As {@link #histogram(DeviceInts, int)}, with a bin for each element of {@code result}. */
  public void histogramInto(DeviceLongs result, DeviceInts bins) {
    Arguments.requireIntIndices(result.length(), result);
    Arguments.requireApart(result, bins);
    Histogram.ofBins(result, bins, stream);
  }

  /**
   * How many floats or doubles lie in each of {@code binCount} equal parts of a range. The bin of
   * {@code v} is {@code (int) ((v - low) * binCount / (high - low))}, and {@code high} is in the
   * last. NaNs and values outside the range are not counted.
   */
  public DeviceLongs histogram(DeviceArray<?> values, double low, double high, int binCount) {
    return made(room -> room.longs(binCount), result -> histogramInto(result, values, low, high));
  }

  /**
   * As {@link #histogram(DeviceArray, double, double, int)}, with a bin for each element of {@code
   * result}.
   */
  public void histogramInto(DeviceLongs result, DeviceArray<?> values, double low, double high) {
    Arguments.requireIntIndices(result.length(), result);
    Arguments.requireApart(result, values);
    Histogram.ofRange(result, values, low, high, stream);
  }

  /** Numbers the distinct keys from 0 up, as a grouped reduction takes them. */
  public Groups<DeviceInts> groups(DeviceInts keys) {
    try (Job job = new Job(stream)) {
      return Search.groups(keys, job);
    }
  }

  /** Numbers the distinct keys from 0 up, as a grouped reduction takes them. */
  public Groups<DeviceLongs> groups(DeviceLongs keys) {
    try (Job job = new Job(stream)) {
      return Search.groups(keys, job);
    }
  }

  /**
   * Fills it as a loop would with {@code nextFloat()} of one {@code new GpuRandom(seed,
   * streamNumber)}.
   */
  public void fillUniform(DeviceFloats out, long seed, long streamNumber) {
    Draws.fillUniform(out, new Draws.Source(seed, streamNumber), stream);
  }

  /** As {@link #fillUniform(DeviceFloats, long, long)}, with {@code nextDouble()}. */
  public void fillUniform(DeviceDoubles out, long seed, long streamNumber) {
    DrawsKernels.on(stream).uniformDoubleInto(out, new Draws.Source(seed, streamNumber));
  }

  /** As {@link #fillUniform(DeviceFloats, long, long)}, with {@code nextInt(origin, bound)}. */
  public void fillUniform(DeviceInts out, int origin, int bound, long seed, long streamNumber) {
    Arguments.requireRange(origin, bound);
    DrawsKernels.on(stream)
        .boundedIntInto(out, new Draws.Source(seed, streamNumber), origin, bound);
  }

  /** As {@link #fillUniform(DeviceFloats, long, long)}, with {@code nextLong(origin, bound)}. */
  public void fillUniform(DeviceLongs out, long origin, long bound, long seed, long streamNumber) {
    Arguments.requireRange(origin, bound);
    DrawsKernels.on(stream)
        .boundedLongInto(out, new Draws.Source(seed, streamNumber), origin, bound);
  }

  /** As {@link #fillUniform(DeviceFloats, long, long)}, with {@code (float) nextGaussian()}. */
  public void fillNormal(DeviceFloats out, long seed, long streamNumber) {
    DrawsKernels.on(stream).normalFloatInto(out, new Draws.Source(seed, streamNumber));
  }

  /** As {@link #fillUniform(DeviceFloats, long, long)}, with {@code nextGaussian()}. */
  public void fillNormal(DeviceDoubles out, long seed, long streamNumber) {
    DrawsKernels.on(stream).normalDoubleInto(out, new Draws.Source(seed, streamNumber));
  }

  /** As {@link #fillUniform(DeviceFloats, long, long)}, with {@code (float) nextExponential()}. */
  public void fillExponential(DeviceFloats out, long seed, long streamNumber) {
    DrawsKernels.on(stream).exponentialFloatInto(out, new Draws.Source(seed, streamNumber));
  }

  /** As {@link #fillUniform(DeviceFloats, long, long)}, with {@code nextExponential()}. */
  public void fillExponential(DeviceDoubles out, long seed, long streamNumber) {
    DrawsKernels.on(stream).exponentialDoubleInto(out, new Draws.Source(seed, streamNumber));
  }

  /**
   * The product of two matrices of floats, of halves or of bfloat16s, in the shapes [m, k] and [k,
   * n]. {@link Tile#matmul} says how its sums are rounded.
   */
  public <A> DeviceFloats matmul(DeviceArray<A> a, DeviceArray<A> b) {
    long[] shape = Products.shapeOf(a, b);
    return made(room -> room.floats(shape), result -> matmulInto(result, a, b));
  }

  /** As {@link #matmul}. */
  public <A> void matmulInto(DeviceFloats result, DeviceArray<A> a, DeviceArray<A> b) {
    Arguments.requireResult(result, Products.shapeOf(a, b), a, b);
    Products.multiply(result, a, b, stream);
  }

  private void run(Consumer<Job> work) {
    try (Job job = new Job(stream)) {
      work.accept(job);
    }
  }

  /** A new array, which is closed again if filling it is refused. */
  private <T extends DeviceArray<?>> T made(Function<Temporaries, T> maker, Consumer<T> filler) {
    try (Temporaries room = stream.temporaries()) {
      T result = maker.apply(room);
      filler.accept(result);
      return room.keep(result);
    }
  }
}
