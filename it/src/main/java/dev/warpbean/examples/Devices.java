package dev.warpbean.examples;

import dev.warpbean.runtime.Device;

/** Opens the device for an example. */
public final class Devices {
  private Devices() {}

  /**
   * {@link Device#open}, except that a build without nvcc runs on the JVM even beside a GPU. A real
   * program would rather fail there, which is what the runtime does.
   */
  public static Device open(Class<?> kernels) {
    boolean built =
        kernels.getResource("/META-INF/warpbean/" + kernels.getName() + ".fatbin") != null;
    if (!built && System.getProperty("warpbean.device") == null) {
      System.out.println("This was built without nvcc, so the kernels run on the JVM.");
      return Device.jvm();
    }
    return Device.open();
  }
}
