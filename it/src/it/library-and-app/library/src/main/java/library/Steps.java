package library;

import dev.warpbean.GpuFunction;
import java.util.function.IntUnaryOperator;

public class Steps {
  @GpuFunction
  public static int after(IntUnaryOperator first, int x) {
    return first.applyAsInt(x) + 1111;
  }
}
