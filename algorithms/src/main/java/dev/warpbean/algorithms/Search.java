package dev.warpbean.algorithms;

import dev.warpbean.GpuMap;
import dev.warpbean.device.Span;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBooleans;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;

/** Binary search, and the group numbers that come from it. */
final class Search {
  private Search() {}

  @GpuMap
  static int amongInts(Span<Integer> sorted, int key, Ranking ranking) {
    return find(new Words.Ints(sorted), key, ranking);
  }

  @GpuMap
  static int amongLongs(Span<Long> sorted, long key, Ranking ranking) {
    return find(new Words.Longs(sorted), key, ranking);
  }

  private static int find(Words sorted, long key, Ranking ranking) {
    long rank = sorted.rank(key, ranking);
    int low = 0;
    for (int high = (int) sorted.length(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(sorted.rank(sorted.get(middle), ranking), rank) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < sorted.length() && sorted.rank(sorted.get(low), ranking) == rank ? low : -low - 1;
  }

  @GpuMap
  static boolean isNewInt(@GpuMap.Index long index, Span<Integer> sorted) {
    return index == 0 || (int) sorted.get(index) != (int) sorted.get(index - 1);
  }

  @GpuMap
  static boolean isNewLong(@GpuMap.Index long index, Span<Long> sorted) {
    return index == 0 || (long) sorted.get(index) != (long) sorted.get(index - 1);
  }

  static void search(DeviceInts result, DeviceArray<?> sorted, DeviceArray<?> sought, Job job) {
    Arguments.requireIntIndices(sorted.length(), sorted);
    SearchKernels kernels = SearchKernels.on(job.stream());
    Keys table = Keys.of(sorted, Order.ASCENDING, job);
    DeviceArray<?> keys = Keys.of(sought, Order.ASCENDING, job).words();
    if (keys instanceof DeviceInts ints) {
      kernels.amongIntsInto(Job.flat(result), (DeviceInts) table.words(), ints, table.ranking());
    } else {
      kernels.amongLongsInto(
          Job.flat(result), (DeviceLongs) table.words(), (DeviceLongs) keys, table.ranking());
    }
  }

  /** The keys are ints or longs. */
  static <T extends DeviceArray<?>> Groups<T> groups(T keys, Job job) {
    SearchKernels kernels = SearchKernels.on(job.stream());
    T sorted = job.copyOf(keys);
    new Sorting(job).sort(sorted, null, Order.ASCENDING);
    DeviceBooleans isNew = job.room().booleans(keys.length());
    if (sorted instanceof DeviceInts ints) {
      kernels.isNewIntInto(isNew, ints);
    } else {
      kernels.isNewLongInto(isNew, (DeviceLongs) sorted);
    }
    T distinct = Filter.filter(sorted, isNew, job);
    DeviceInts numbers = job.room().ints(keys.shape());
    search(numbers, distinct, keys, job);
    return new Groups<>(job.room().keep(numbers), job.room().keep(distinct));
  }
}
