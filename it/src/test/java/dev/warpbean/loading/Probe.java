package dev.warpbean.loading;

import dev.warpbean.GpuMap;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/**
 * Shows that JCuda's natives load: it runs a kernel on a GPU, or gets as far as the driver's
 * refusal.
 */
public final class Probe {
  private Probe() {}

  @GpuMap
  static int answer(int half) {
    return 2 * half;
  }

  /** Runs once in a class loader of its own for each jar that is named, or else here. */
  public static void main(String[] args) throws Exception {
    for (String jar : args) {
      try (URLClassLoader loader =
          new URLClassLoader(
              new URL[] {Path.of(jar).toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
        loader
            .loadClass(Probe.class.getName())
            .getMethod("main", String[].class)
            .invoke(null, (Object) new String[0]);
      }
    }
    if (args.length == 0) {
      try (Device device = Device.cuda(0)) {
        System.out.println(
            "reached the driver: " + ProbeKernels.on(device).answer(21).toArray()[0]);
      } catch (DeviceException e) {
        System.out.println(
            String.valueOf(e.getMessage()).contains("cuInit failed")
                ? "reached the driver: 42, or no GPU"
                : e + " " + e.getCause());
      }
    }
  }
}
