package dev.warpbean.differential;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import dev.warpbean.runtime.Launch;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Runs the kernels that {@link RandomTiles} has written on the CUDA backend and on the JVM. */
final class TileRun {
  private static final int BLOCKS = 2;
  private static final int ROWS = 150;

  private TileRun() {}

  /** Takes the names of the launchers, and prints a line for each kernel. */
  public static void main(String[] launchers) throws ReflectiveOperationException {
    try (Device cuda = Device.cuda(0);
        Device jvm = Device.jvm()) {
      for (String launcher : launchers) {
        for (Method kernel : Class.forName(launcher).getMethods()) {
          if (kernel.getParameterCount() > 1
              && kernel.getParameterTypes()[1] == DeviceHalves.class) {
            // Rows that start at multiples of 16 bytes, and rows that do not.
            boolean same =
                Arrays.deepEquals(
                        arraysAfter(kernel, cuda, 176, 7), arraysAfter(kernel, jvm, 176, 7))
                    && Arrays.deepEquals(
                        arraysAfter(kernel, cuda, 101, 1), arraysAfter(kernel, jvm, 101, 1));
            System.out.println(launcher + "." + kernel.getName() + (same ? " agrees" : " differs"));
          }
        }
      }
    }
  }

  private static Object[] arraysAfter(Method kernel, Device device, int columns, int steps)
      throws ReflectiveOperationException {
    Random random = new Random(columns);
    float[] values = new float[BLOCKS * ROWS * columns];
    byte[] small = new byte[values.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextInt(-8, 9);
      small[i] = (byte) random.nextInt(-8, 9);
    }
    try (DeviceHalves halves = device.halves(BLOCKS, ROWS, columns);
        DeviceBFloat16s bfloat16s = device.bfloat16s(BLOCKS, ROWS, columns);
        DeviceBytes bytes = device.bytes(BLOCKS, ROWS, columns);
        DeviceFloats floats = device.floats(BLOCKS, ROWS, columns);
        DeviceFloats out =
            device.floats(BLOCKS, RandomTiles.OUTPUT_ROWS, RandomTiles.OUTPUT_COLUMNS)) {
      halves.copyFrom(values);
      bfloat16s.copyFrom(values);
      bytes.copyFrom(small);
      floats.copyFrom(values);
      List<DeviceArray<?>> arrays = List.of(halves, bfloat16s, bytes, floats, out);
      List<Object> arguments = new ArrayList<>(List.of(Launch.grid(1, BLOCKS)));
      arguments.addAll(arrays);
      arguments.add(steps);
      kernel.invoke(
          kernel.getDeclaringClass().getMethod("on", Device.class).invoke(null, device),
          arguments.toArray());
      return arrays.stream().map(DeviceArray::toArray).toArray();
    }
  }
}
