package demo;

import com.google.auto.service.AutoService;
import dev.warpbean.GpuKernel;
import dev.warpbean.device.ChildLaunch;

@AutoService(Runnable.class)
public class Parent implements Runnable {
  private static final int[] TABLE = {1, 2, 3};

  @GpuKernel
  static void start(int[] cells) {
    ChildLaunch.grid(1).run(() -> cells[0] = TABLE[cells[1]]);
  }

  @Override
  public void run() {
    System.out.println("host code");
  }
}
