package dev.warpbean.examples;

import dev.warpbean.GpuMap;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;
import java.util.List;

/**
 * Sends batches through the device on two streams, so that one's copies overlap the other's kernel.
 * Each stream has pinned arrays, and a graph that copies in, computes and copies out.
 */
public final class Batches {
  private static final int BATCHES = 20;
  private static final int LENGTH = 1 << 16;

  private Batches() {}

  @GpuMap
  static float distort(float sample, float gain) {
    return sample * gain / (1 + Math.abs(sample * gain));
  }

  private record Line(
      Stream stream,
      DeviceFloats samples,
      PinnedArray<float[]> in,
      PinnedArray<float[]> out,
      Graph graph) {
    static Line on(Device device) {
      Stream stream = device.newStream();
      DeviceFloats samples = stream.floats(LENGTH);
      PinnedArray<float[]> in = PinnedArray.like(samples);
      PinnedArray<float[]> out = PinnedArray.like(samples);
      BatchesKernels kernels = BatchesKernels.on(stream);
      Graph graph =
          stream.capture(
              () -> {
                stream.copy(in, samples);
                kernels.distortInto(samples, samples, 4f);
                stream.copy(samples, out);
              });
      return new Line(stream, samples, in, out, graph);
    }
  }

  /** Compares each batch with plain Java's. Closing the device closes all that the lines hold. */
  public static void main(String[] args) {
    try (Device device = Devices.open(Batches.class)) {
      List<Line> lines = List.of(Line.on(device), Line.on(device));
      for (int batch = 0; batch < BATCHES + lines.size(); batch++) {
        Line line = lines.get(batch % lines.size());
        if (batch >= lines.size()) {
          // This waits only for the line's own stream.
          check(batch - lines.size(), line.out.toArray());
        }
        if (batch < BATCHES) {
          line.in.copyFrom(signal(batch));
          line.graph.replay();
        }
      }
      System.out.printf(
          "%s: %d batches went through two streams, as in plain Java.%n", device.name(), BATCHES);
    }
  }

  private static float[] signal(int batch) {
    float[] samples = new float[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
      samples[i] = (float) Math.sin(i * 0.001 * (batch + 1));
    }
    return samples;
  }

  private static void check(int batch, float[] found) {
    float[] samples = signal(batch);
    for (int i = 0; i < LENGTH; i++) {
      if (found[i] != distort(samples[i], 4)) {
        throw new IllegalStateException(
            "Batch " + batch + " differs from plain Java's at " + i + ".");
      }
    }
  }
}
