package demo;

import dev.warpbean.runtime.Device;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/**
 * An executor's devices. They stay open, so that later tasks find their kernels loaded and memory
 * cached.
 */
final class TaskDevices {
  private static final Map<String, Device> BY_ADDRESS = new ConcurrentHashMap<>();

  private TaskDevices() {}

  /**
   * The GPU that Spark assigned to the running task; or with {@code -Dwarpbean.device=jvm}, the JVM
   * in its place.
   */
  static Device ofThisTask() {
    boolean onJvm = "jvm".equals(System.getProperty("warpbean.device"));
    ResourceInformation gpus = TaskContext.get().resourcesJMap().get("gpu");
    if (gpus == null && !onJvm) {
      throw new IllegalStateException(
          "Spark gave this task no GPU. Set spark.task.resource.gpu.amount, or"
              + " -Dwarpbean.device=jvm.");
    }
    return BY_ADDRESS.computeIfAbsent(
        gpus == null ? "none" : gpus.addresses()[0],
        address -> {
          Device device = onJvm ? Device.jvm() : Device.cuda(Integer.parseInt(address));
          System.err.println("GPU address " + address + " is " + device);
          return device;
        });
  }
}
