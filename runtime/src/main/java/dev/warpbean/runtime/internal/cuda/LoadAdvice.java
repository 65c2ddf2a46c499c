package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.DeviceInfo;
import dev.warpbean.runtime.internal.manifest.BuildTool;
import dev.warpbean.runtime.internal.manifest.Entries;
import java.util.Map;
import java.util.Optional;

/**
 * Says why the driver refused a fatbin, and what can be done with this card and the nvcc that built
 * it. Versions are numbered as the driver does, 12080 for 12.8.
 */
final class LoadAdvice {
  /** The goal builds nothing older. */
  private static final int OLDEST_CARD = 70;

  private static final int CUDA_13 = 13_000;
  private static final int OLDEST_CARD_OF_CUDA_13 = 75;

  /** Every nvcc that the goal takes knows this, and later cards can compile its PTX. */
  private static final int HOPPER = 90;

  private static final Map<Integer, Integer> FIRST_NVCC_FOR_LATER_CARD =
      Map.of(
          88, CUDA_13, 100, 12_080, 101, 12_080, 103, 12_090, 110, CUDA_13, 120, 12_080, 121,
          12_090);

  private final DeviceInfo gpu;
  private final int card;
  private final int driver;
  private final Entries stamp;
  private final int nvcc;

  /** The device linker, which child launches need, drops PTX. */
  private final boolean deviceLinked;

  private final BuildTool tool;

  LoadAdvice(DeviceInfo gpu, int driver, Entries stamp, boolean deviceLinked, BuildTool tool) {
    this.tool = tool;
    this.gpu = gpu;
    this.card = Integer.parseInt(gpu.architecture().substring("sm_".length()));
    this.driver = driver;
    this.stamp = stamp;
    this.nvcc = stamp.parsed("nvcc", LoadAdvice::versionOf);
    this.deviceLinked = deviceLinked;
  }

  private static int versionOf(String text) {
    String[] parts = (text + ".0").split("\\.", -1);
    return Integer.parseInt(parts[0]) * 1000 + Integer.parseInt(parts[1]) * 10;
  }

  private static String textOf(int version) {
    return version / 1000 + "." + version % 1000 / 10;
  }

  /** The numbers are those of {@code CUresult} in {@code cuda.h}. */
  Optional<String> forError(int code) {
    String compiling = "the fatbin has no machine code for " + gpu.architecture() + ", and ";
    return Optional.ofNullable(
        switch (code) {
          case 209 -> otherArchitecture();
          case 200 -> nvcc > driver ? oldDriver() : invalidImage();
          case 222 -> oldDriver();
          case 218, 300 -> compiling + "the driver failed to compile or link its PTX. " + addCard();
          case 221 ->
              compiling
                  + "the driver's PTX compiler is missing, as it can be in a container. "
                  + addCard()
                  + "; or install the driver's libnvidia-ptxjitcompiler";
          case 223 ->
              compiling
                  + "compiling PTX is turned off. "
                  + addCard()
                  + "; or unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT";
          case 811 -> "they launch child grids, which CUDA does not allow here, as under MPS";
          default -> null;
        });
  }

  private String otherArchitecture() {
    String mismatch =
        "the fatbin was built for "
            + stamp.text("architectures")
            + ", but "
            + gpu.name()
            + " is "
            + gpu.architecture()
            + ". ";
    return nvccKnowsCard() || card <= HOPPER || deviceLinked
        ? mismatch + addCard()
        : mismatch + addCard() + "; or with this nvcc, add compute_" + HOPPER;
  }

  private String invalidImage() {
    return card < OLDEST_CARD
        ? otherArchitecture()
        : "the driver finds the fatbin invalid. Rebuild with " + tool.cleanBuild;
  }

  private String oldDriver() {
    if (card < OLDEST_CARD || nvccDroppedCard()) {
      return otherArchitecture();
    }
    return "the driver, which supports CUDA "
        + textOf(driver)
        + ", cannot read this fatbin from nvcc "
        + stamp.text("nvcc")
        + ". Update the driver"
        + (driver < 12_000
            ? ""
            : nvccIsAMajorVersionAhead()
                ? ", or build with nvcc " + textOf(driver)
                : ", or give it machine code in place of PTX. " + addCard());
  }

  /** How to get machine code for the card that the driver can load. */
  private String addCard() {
    String add = gpu.architecture() + " to " + tool.architectures;
    if (card < OLDEST_CARD) {
      return "Warpbean needs a card of sm_"
          + OLDEST_CARD
          + " or newer. Use another, or the JVM with -Dwarpbean.device=jvm";
    } else if (nvccDroppedCard()) {
      return "nvcc 13 and later cannot build for this card. Build with nvcc 12, and add " + add;
    } else if (!nvccKnowsCard()) {
      Integer first = FIRST_NVCC_FOR_LATER_CARD.get(card);
      return "Build with "
          + (first == null ? "an nvcc that knows this card" : "nvcc " + textOf(first) + " or later")
          + ", and add "
          + add;
    }
    return "Add "
        + add
        + " and rebuild"
        + (nvccIsAMajorVersionAhead()
            ? ", and update the driver, which supports only CUDA " + textOf(driver)
            : "");
  }

  private boolean nvccDroppedCard() {
    return card < OLDEST_CARD_OF_CUDA_13 && nvcc >= CUDA_13;
  }

  private boolean nvccKnowsCard() {
    return nvcc
        >= FIRST_NVCC_FOR_LATER_CARD.getOrDefault(card, card <= HOPPER ? 0 : Integer.MAX_VALUE);
  }

  /** A driver loads the machine code of every nvcc of its own major version. */
  private boolean nvccIsAMajorVersionAhead() {
    return nvcc / 1000 > driver / 1000;
  }
}
