package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.DeviceLostException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Remembers the error that ended a GPU's context, after which CUDA's own errors say little. */
public final class ContextHealth {
  private static final Set<Integer> WILD_KERNEL =
      Set.of(700, 705, 710, 714, 715, 716, 717, 718, 719);

  /**
   * A watchdog's timeout, bad memory or a bad link, a context that another library reset, a card
   * that is gone.
   */
  private static final Set<Integer> LOST = Set.of(702, 214, 220, 226, 709, 46, 999);

  private final AtomicReference<@Nullable DriverException> end = new AtomicReference<>();

  public boolean isLost() {
    return end.get() != null;
  }

  public void requireAlive() {
    DriverException first = end.get();
    if (first != null) {
      throw lost(first);
    }
  }

  /** The exception for a driver call's error. */
  public DeviceException failure(DriverException error) {
    if (WILD_KERNEL.contains(error.code()) || LOST.contains(error.code())) {
      end.compareAndSet(null, error);
    }
    DriverException first = end.get();
    return first == null ? error : lost(first);
  }

  private static DeviceLostException lost(DriverException first) {
    String advice =
        WILD_KERNEL.contains(first.code())
            ? " A kernel without checks has probably gone outside its arrays. Turn checks on, by"
                + " removing checks = false, to get the Java line; for hand-written code use"
                + " compute-sanitizer."
            : " The card or its driver has failed; see nvidia-smi and the system log.";
    return new DeviceLostException(
        "The GPU cannot be used again until this process restarts. First, "
            + first.getMessage()
            + advice,
        first);
  }
}
