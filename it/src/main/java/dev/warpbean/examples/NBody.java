package dev.warpbean.examples;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.Random;

/** Moves stars under each other's gravity. The kernel and the host share the same records. */
public final class NBody {
  private static final int STARS = 500;
  private static final int STEPS = 10;
  private static final float TIME_STEP = 0.01f;

  private NBody() {}

  record Vector(float x, float y, float z) {
    Vector plus(Vector other, float times) {
      return new Vector(x + other.x * times, y + other.y * times, z + other.z * times);
    }

    float squared() {
      return x * x + y * y + z * z;
    }
  }

  record Star(Vector place, Vector speed, float mass) {
    Star movedAmong(Star[] stars) {
      Vector faster = speed;
      for (Star other : stars) {
        Vector apart = other.place.plus(place, -1);
        float softened = apart.squared() + 0.01f;
        faster = faster.plus(apart, TIME_STEP * other.mass / (softened * FloatMath.sqrt(softened)));
      }
      return new Star(place.plus(faster, TIME_STEP), faster, mass);
    }
  }

  @GpuKernel
  static void step(Star[] before, Star[] after) {
    int i = GlobalIdx.x();
    if (i < after.length) {
      after[i] = before[i].movedAmong(before);
    }
  }

  /** Moves them on the device and in plain Java, and compares. */
  public static void main(String[] args) {
    Random random = new Random(1);
    Star[] stars = new Star[STARS];
    Arrays.setAll(
        stars,
        i ->
            new Star(
                new Vector(random.nextFloat(), random.nextFloat(), random.nextFloat()),
                new Vector(0, 0, 0),
                1f / STARS));
    try (Device device = Devices.open(NBody.class);
        DeviceRecords<Star> even = device.copyOf(NBodyKernels.STAR, stars);
        DeviceRecords<Star> odd = device.records(NBodyKernels.STAR, STARS)) {
      NBodyKernels kernels = NBodyKernels.on(device);
      for (int step = 0; step < STEPS; step += 2) {
        kernels.step(Launch.over(STARS), even, odd);
        kernels.step(Launch.over(STARS), odd, even);
      }
      if (!Arrays.equals(even.toArray(), onCpu(stars, STEPS))) {
        throw new IllegalStateException("The kernel's stars differ from plain Java's.");
      }
      System.out.printf(
          "%s: after %d steps, %d stars are where plain Java has them, bit for bit.%n",
          device.name(), STEPS, STARS);
    }
  }

  private static Star[] onCpu(Star[] stars, int steps) {
    return steps == 0
        ? stars
        : onCpu(
            Arrays.stream(stars).map(star -> star.movedAmong(stars)).toArray(Star[]::new),
            steps - 1);
  }
}
