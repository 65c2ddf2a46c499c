package dev.warpbean.examples;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Event;
import dev.warpbean.runtime.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Blurs an image and finds its edges: {@code EdgeDetect [--in=IMAGE] [--out=PNG]}. */
public final class EdgeDetect {
  private EdgeDetect() {}

  /** Exits with 2 for bad input. */
  public static void main(String[] args) {
    try {
      run(args);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  static void run(String... args) {
    String in = "";
    Path out = Path.of("edges.png");
    for (String arg : args) {
      if (arg.startsWith("--in=")) {
        in = arg.substring("--in=".length());
      } else if (arg.startsWith("--out=")) {
        out = Path.of(arg.substring("--out=".length()));
      } else {
        throw new IllegalArgumentException(
            "Unknown argument " + arg + ". Usage: EdgeDetect [--in=IMAGE] [--out=PNG]");
      }
    }
    float[][] image = in.isEmpty() ? Pictures.generate(400, 300) : read(Path.of(in), out);
    float[][] edges;
    try (Device device = Devices.open(EdgeFilter.class)) {
      System.out.printf(
          "Device: %s%nImage: %d x %d%n", device.name(), image[0].length, image.length);
      edges = detect(device, image);
    }
    long start = System.nanoTime();
    float[][] expected = EdgeFilter.onCpu(image);
    System.out.printf("Plain Java: %.2f ms%n", (System.nanoTime() - start) / 1e6);
    if (!Arrays.deepEquals(edges, expected)) {
      throw new IllegalStateException("The kernels' result differs from plain Java's.");
    }
    try {
      Pictures.writePng(edges, out);
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot write " + out + ": " + e, e);
    }
    System.out.println("Every pixel matches plain Java, bit for bit. Wrote " + out);
  }

  private static float[][] read(Path in, Path out) {
    try {
      if (Files.exists(in) && Files.exists(out) && Files.isSameFile(in, out)) {
        throw new IOException("the result would overwrite it; choose another --out");
      }
      return Pictures.read(in);
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot use " + in + ": " + e.getMessage(), e);
    }
  }

  private static float[][] detect(Device device, float[][] image) {
    EdgeFilterKernels kernels = EdgeFilterKernels.on(device);
    Launch everyPixel = Launch.over(image[0].length, image.length);
    long start = System.nanoTime();
    try (DeviceFloats pixels = device.copyOf(image);
        DeviceFloats blurred = device.floats(image.length, image[0].length);
        Event before = device.defaultStream().record()) {
      kernels.blur(everyPixel, pixels, blurred);
      kernels.edges(everyPixel, blurred, pixels);
      try (Event after = device.defaultStream().record()) {
        float[][] edges = pixels.toArray2D();
        System.out.printf(
            "Kernels: %.2f ms; with the copies: %.2f ms%n",
            after.elapsedSince(before).toNanos() / 1e6, (System.nanoTime() - start) / 1e6);
        return edges;
      }
    }
  }
}
