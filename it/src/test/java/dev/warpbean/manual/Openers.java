package dev.warpbean.manual;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuMap;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.ThreadIdx;

/** The kernels with which pages of the manual open. */
final class Openers {
  private Openers() {}

  enum Size {
    SMALL,
    LARGE
  }

  record Parcel(Size size, int grams) {
    int postage() {
      return switch (size) {
        case SMALL -> 300;
        case LARGE -> 500 + Math.multiplyExact(grams, 2);
      };
    }
  }

  @GpuKernel
  static void price(Parcel[] parcels, int[] cents) {
    int i = GlobalIdx.x();
    if (i < parcels.length) {
      cents[i] = parcels[i].postage();
    }
  }

  sealed interface Shape {
    double area();
  }

  record Disc(double radius) implements Shape {
    @Override
    public double area() {
      return Math.PI * radius * radius;
    }
  }

  record Square(double side) implements Shape {
    @Override
    public double area() {
      return side * side;
    }
  }

  @GpuMap
  static double areaOf(Shape shape) {
    return shape == null ? 0 : shape.area();
  }

  @GpuKernel
  static void countPositive(float[] values, int[] count) {
    int i = GlobalIdx.x();
    int mine = i < values.length && values[i] > 0 ? 1 : 0;
    int ofBlock = Block.reduce(mine, Integer::sum);
    if (ThreadIdx.x() == 0) {
      Atomics.add(count, 0, ofBlock);
    }
  }
}
