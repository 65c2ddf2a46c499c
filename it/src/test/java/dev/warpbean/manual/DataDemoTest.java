package dev.warpbean.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.device.GpuRandom;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Npy;
import dev.warpbean.runtime.Stream;
import dev.warpbean.runtime.Temporaries;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's samples of random numbers, groups, files and temporaries. */
class DataDemoTest {
  @GpuMap
  static double walk(@GpuMap.Index long path, long seed) {
    GpuRandom random = new GpuRandom(seed, path);
    double position = 0;
    for (int step = 0; step < 100; step++) {
      position += random.nextGaussian();
    }
    return position;
  }

  @GpuReduce(grouped = true)
  static long total(long a, long b) {
    return a + b;
  }

  @Test
  void theSamplesRun(@TempDir Path folder) throws IOException {
    try (Device device = Device.jvm()) {
      Stream stream = device.defaultStream();
      DataDemoTestKernels kernels = DataDemoTestKernels.on(stream);
      DeviceDoubles ends = device.doubles(2);
      kernels.walkInto(ends, 7);
      assertThat(ends.toArray()).containsExactly(walk(0, 7), walk(1, 7));

      DeviceLongs x = device.copyOf(new long[] {5, 3, 4});
      Path file = folder.resolve("x.npy");
      Npy.write(x, file);
      DeviceLongs back = (DeviceLongs) Npy.read(file, device);
      assertThat(back.toArray()).containsExactly(5, 3, 4);

      DeviceInts groups = device.copyOf(new int[] {0, 2, 2});
      DeviceInts best = device.ints(1);
      try (Temporaries room = stream.temporaries()) {
        DeviceLongs totals = room.longs(3);
        kernels.totalByGroupInto(totals, 3, groups, 0L, x);
        Algorithms.on(stream).topIndicesInto(best, totals);
      }
      assertThat(best.toArray()).containsExactly(2);
    }
  }
}
