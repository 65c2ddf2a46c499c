package dev.warpbean.algorithms;

import dev.warpbean.GpuMap;
import dev.warpbean.device.Span;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import org.jspecify.annotations.Nullable;

/** The sorts of whole arrays and of rows, for keys and values of any type. */
record Sorting(Job job) {
  /** Rows are sorted this many elements at a time, which bounds the temporaries. */
  private static final int BATCH = 1 << 27;

  @GpuMap
  static int intIndex(@GpuMap.Index long index) {
    return (int) index;
  }

  @GpuMap
  static long longIndex(@GpuMap.Index long index) {
    return index;
  }

  @GpuMap
  static int rowOf(int index, int columns) {
    return index / columns;
  }

  /** The columns of the first {@code count} places in each row of {@code order}. */
  @GpuMap
  static int leadingColumn(@GpuMap.Index long index, Span<Integer> order, int columns, int count) {
    return order.get(index / count * columns + index % count) % columns;
  }

  void sort(DeviceArray<?> numbers, @Nullable DeviceArray<?> values, Order order) {
    Keys keys = Keys.of(numbers, order, job);
    if (values == null
        || values.elementBytes() == Integer.BYTES
        || values.elementBytes() == Long.BYTES) {
      RadixSort.sort(keys, keys.bits(), values == null ? null : Job.asWords(values), job);
    } else {
      DeviceArray<?> indices = indices(numbers.length());
      RadixSort.sort(keys, keys.bits(), indices, job);
      permute(values, indices);
    }
    keys.storeBack(job);
  }

  /** Fills {@code indices}, which is flat, with the places of the keys in their sorted order. */
  void order(DeviceInts indices, DeviceArray<?> numbers, Order order) {
    Keys keys = Keys.of(numbers, order, job).detached(job);
    SortingKernels.on(job.stream()).intIndexInto(indices);
    RadixSort.sort(keys, keys.bits(), indices, job);
  }

  void sortRows(DeviceArray<?> numbers, @Nullable DeviceArray<?> values, Order order) {
    Keys.rankingOf(numbers, order);
    long columns = Arguments.columns(numbers);
    inBatches(
        numbers,
        (batch, from, to) -> {
          DeviceArray<?> keys = Job.flat(numbers).slice(from * columns, to * columns);
          DeviceArray<?> moved =
              values == null ? null : Job.flat(values).slice(from * columns, to * columns);
          if (to - from == 1) {
            batch.sort(keys, moved, order);
            return;
          }
          DeviceInts indices = batch.orderOfRows(keys, (int) columns, order);
          batch.permute(keys, indices);
          if (moved != null) {
            batch.permute(moved, indices);
          }
        });
  }

  /** Fills {@code result}, which is flat, with the columns of each row's greatest numbers. */
  void topOfRows(DeviceInts result, DeviceArray<?> numbers, int count) {
    int columns = (int) Arguments.columns(numbers);
    inBatches(
        numbers,
        (batch, from, to) -> {
          DeviceInts indices =
              batch.orderOfRows(
                  Job.flat(numbers).slice(from * columns, to * columns), columns, Order.DESCENDING);
          SortingKernels.on(job.stream())
              .leadingColumnInto(result.slice(from * count, to * count), indices, columns, count);
        });
  }

  private interface Rows {
    void take(Sorting batch, long from, long to);
  }

  private void inBatches(DeviceArray<?> numbers, Rows action) {
    long columns = Math.max(1, Arguments.columns(numbers));
    long rows = numbers.length() / columns;
    long step = Math.max(1, BATCH / columns);
    for (long row = 0; row < rows; row += step) {
      try (Job batch = new Job(job.stream())) {
        action.take(new Sorting(batch), row, Math.min(rows, row + step));
      }
    }
  }

  /** The indices count through all rows. Long rows are sorted together, and then by their row. */
  private DeviceInts orderOfRows(DeviceArray<?> numbers, int columns, Order order) {
    DeviceInts indices = job.room().ints(numbers.length());
    if (columns <= ShortRows.MOST_COLUMNS) {
      ShortRows.order(indices, Keys.of(numbers, order, job), columns, job);
      return indices;
    }
    order(indices, numbers, order);
    int lastRow = (int) (numbers.length() / columns - 1);
    if (lastRow > 0) {
      DeviceInts rows = job.like(indices);
      SortingKernels.on(job.stream()).rowOfInto(rows, indices, columns);
      RadixSort.sort(
          Keys.ofCounts(rows), Integer.SIZE - Integer.numberOfLeadingZeros(lastRow), indices, job);
    }
    return indices;
  }

  private DeviceArray<?> indices(long length) {
    SortingKernels kernels = SortingKernels.on(job.stream());
    if (length > Integer.MAX_VALUE) {
      DeviceLongs indices = job.room().longs(length);
      kernels.longIndexInto(indices);
      return indices;
    }
    DeviceInts indices = job.room().ints(length);
    kernels.intIndexInto(indices);
    return indices;
  }

  private void permute(DeviceArray<?> values, DeviceArray<?> indices) {
    Moves.gather(
        Job.asWords(values),
        job.copyOf(Job.asWords(values)),
        Job.wordsPerElement(values),
        indices,
        job);
  }
}
