package dev.warpbean.benchmarks;

import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;

/** The maps and reductions that {@link AlgorithmCases} measures, and makes its data with. */
final class AlgorithmWorkloads {
  private AlgorithmWorkloads() {}

  @GpuReduce(grouped = true)
  static int add(int a, int b) {
    return a + b;
  }

  @GpuReduce(grouped = true)
  static long addLongs(long a, long b) {
    return a + b;
  }

  @GpuMap(reducedBy = "addLongs")
  static long differs(long a, long b) {
    return a == b ? 0 : 1;
  }

  @GpuMap
  static boolean isOdd(int x) {
    return (x & 1) != 0;
  }

  @GpuMap
  static byte letter(int choice, byte first, byte second, byte third) {
    return choice == 0 ? first : choice == 1 ? second : third;
  }
}
