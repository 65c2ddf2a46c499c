package dev.warpbean.device;

import static dev.warpbean.internal.Intrinsic.Trait.NEEDS_THREADS;
import static dev.warpbean.internal.Intrinsic.Trait.ONLY_READS_FIRST_OPERAND;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Intrinsic;
import dev.warpbean.internal.Lane;
import dev.warpbean.internal.MemoryWatcher;
import java.lang.reflect.Array;

/**
 * Copies from device arrays to shared ones that go on while the thread computes, and pass through
 * no register. A thread starts some, {@link #commit}s them as a group, and later {@link #waitPrior
 * waits} for the group; other threads see the values after a barrier that follows the wait. Until
 * then neither array may be written there, nor the target read.
 *
 * <p>Between other arrays, and on cards before Ampere, the same calls work and are only slower. The
 * JVM backend copies at the wait, so that a missing one shows.
 */
@Intrinsic({NEEDS_THREADS, ONLY_READS_FIRST_OPERAND})
public final class Pipeline {
  private static final String HEADER = "warpbean/pipeline.cuh";

  private static final String BAD_GROUPS = "Pipeline.waitPrior takes 0 to 7 groups";

  private Pipeline() {}

  /** Starts to copy one element. */
  @CudaCode(value = "wb::copy_async($0[$1], $2[$3])", include = HEADER)
  public static void copy(float[] source, int from, float[] target, int to) {
    start(source, from, target, to, 1);
  }

  /** Starts to copy four elements, which is fast where {@link Float4} is. */
  @CudaCode(value = "wb::copy_async($0[$1..], $2[$3..])", include = HEADER)
  public static void copy4(float[] source, int from, float[] target, int to) {
    start(source, from, target, to, 4);
  }

  /** Starts to copy one element. */
  @CudaCode(value = "wb::copy_async($0[$1], $2[$3])", include = HEADER)
  public static void copy(int[] source, int from, int[] target, int to) {
    start(source, from, target, to, 1);
  }

  /** Starts to copy four elements, which is fast where {@link Int4} is. */
  @CudaCode(value = "wb::copy_async($0[$1..], $2[$3..])", include = HEADER)
  public static void copy4(int[] source, int from, int[] target, int to) {
    start(source, from, target, to, 4);
  }

  /** Starts to copy one element. */
  @CudaCode(value = "wb::copy_async($0[$1], $2[$3])", include = HEADER)
  public static void copy(double[] source, int from, double[] target, int to) {
    start(source, from, target, to, 1);
  }

  /** Starts to copy two elements, which is fast where {@link Double2} is. */
  @CudaCode(value = "wb::copy_async($0[$1..], $2[$3..])", include = HEADER)
  public static void copy2(double[] source, int from, double[] target, int to) {
    start(source, from, target, to, 2);
  }

  /** Starts to copy one element. */
  @CudaCode(value = "wb::copy_async($0[$1], $2[$3])", include = HEADER)
  public static void copy(long[] source, int from, long[] target, int to) {
    start(source, from, target, to, 1);
  }

  /** Starts to copy two elements, which is fast where {@link Long2} is. */
  @CudaCode(value = "wb::copy_async($0[$1..], $2[$3..])", include = HEADER)
  public static void copy2(long[] source, int from, long[] target, int to) {
    start(source, from, target, to, 2);
  }

  /** Starts to copy sixteen elements, which is fast where {@link Int4#load(byte[], int)} is. */
  @CudaCode(value = "wb::copy_async($0[$1..], $2[$3..])", include = HEADER)
  public static void copy16(byte[] source, int from, byte[] target, int to) {
    start(source, from, target, to, 16);
  }

  /** Starts to copy eight elements, which is fast where {@link Int4#load(short[], int)} is. */
  @CudaCode(value = "wb::copy_async($0[$1..], $2[$3..])", include = HEADER)
  public static void copy8(short[] source, int from, short[] target, int to) {
    start(source, from, target, to, 8);
  }

  /** Starts to copy eight elements, which is fast where {@link Half8} is. */
  @CudaCode(value = "wb::copy_async($0[$1..], $2[$3..])", include = HEADER)
  public static void copy8(Half[] source, int from, Half[] target, int to) {
    start(source, from, target, to, 8);
  }

  /** Starts to copy eight elements, which is fast where {@link BFloat16x8} is. */
  @CudaCode(value = "wb::copy_async($0[$1..], $2[$3..])", include = HEADER)
  public static void copy8(BFloat16[] source, int from, BFloat16[] target, int to) {
    start(source, from, target, to, 8);
  }

  /**
   * Makes a group of the copies that this thread has started since the last group. It may be empty.
   */
  @CudaCode(value = "wb::commit_copies()", include = HEADER)
  public static void commit() {
    Lane.current().copies().commit();
  }

  /** Waits for all of this thread's groups but the newest {@code groups}, which is 0 to 7. */
  @CudaCode(
      value = "wb::wait_for_copies($0)",
      include = HEADER,
      requires = "$0 >= 0 && $0 <= 7",
      otherwise = BAD_GROUPS)
  public static void waitPrior(int groups) {
    if (groups < 0 || groups > 7) {
      throw new IllegalArgumentException(BAD_GROUPS);
    }
    Lane.current().copies().finishAllBut(groups);
  }

  private static void start(Object source, int from, Object target, int to, int count) {
    requireRun(source, from, count);
    requireRun(target, to, count);
    MemoryWatcher watcher = Lane.watcher();
    for (int i = 0; watcher != null && i < count; i++) {
      watcher.startCopy(source, from + i, target, to + i);
    }
    Lane.current().copies().start(() -> finish(source, from, target, to, count));
  }

  private static void finish(Object source, int from, Object target, int to, int count) {
    MemoryWatcher watcher = Lane.watcher();
    for (int i = 0; watcher != null && i < count; i++) {
      watcher.finishCopy(source, from + i, target, to + i);
    }
    System.arraycopy(source, from, target, to, count);
  }

  private static void requireRun(Object array, int first, int count) {
    for (int i = 0; i < count; i++) {
      Cells.checked(first + i, Array.getLength(array));
    }
  }
}
