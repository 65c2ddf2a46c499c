package demo;

import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Stream;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Sums the squares of a million numbers, each partition on the GPU that Spark gave its task. */
public final class SumOfSquares {
  private SumOfSquares() {}

  @GpuMap(reducedBy = "add")
  static long square(long x) {
    return x * x;
  }

  @GpuReduce
  static long add(long a, long b) {
    return Math.addExact(a, b);
  }

  /** Run it with {@code spark-submit}. */
  public static void main(String[] args) {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("squares"))) {
      List<Long> numbers = LongStream.rangeClosed(1, 1_000_000).boxed().toList();
      long total =
          spark
              .parallelize(numbers, 8)
              .mapPartitions(SumOfSquares::onGpu)
              .fold(0L, SumOfSquares::add);
      System.out.println("The sum of squares is " + total);
    }
  }

  private static Iterator<Long> onGpu(Iterator<Long> partition) {
    LongStream.Builder values = LongStream.builder();
    partition.forEachRemaining(values::add);
    // Tasks may share a GPU. With a stream of its own, each sees only its own faults.
    try (Stream stream = TaskDevices.ofThisTask().newStream();
        DeviceLongs x = stream.copyOf(values.build().toArray())) {
      return List.of(SumOfSquaresKernels.on(stream).addOfSquare(0L, x)).iterator();
    }
  }
}
