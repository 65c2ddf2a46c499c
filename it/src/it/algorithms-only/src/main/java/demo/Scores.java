package demo;

import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import java.util.Arrays;

public final class Scores {
  private Scores() {}

  public static void main(String[] args) {
    try (Device device = Device.open()) {
      Algorithms gpu = Algorithms.on(device);
      try (DeviceFloats scores = device.floats(100_000)) {
        gpu.fillNormal(scores, 42, 0);
        float median = gpu.nth(scores, 50_000);
        try (DeviceInts best = gpu.topIndices(scores, 3)) {
          System.out.println(median + " " + Arrays.toString(best.toArray()));
        }
        gpu.sort(scores);
      }
    }
  }
}
