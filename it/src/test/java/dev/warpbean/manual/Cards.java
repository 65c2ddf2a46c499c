package dev.warpbean.manual;

import com.google.common.math.LongMath;
import dev.warpbean.GpuMap;
import dev.warpbean.runtime.Device;

/** The README's first sample. */
final class Cards {
  private Cards() {}

  record Deal(int cards, int drawn) {}

  @GpuMap
  static long hands(Deal deal) {
    return LongMath.binomial(deal.cards(), deal.drawn());
  }

  static long[] count(Deal... all) {
    try (Device device = Device.open()) {
      var deals = device.copyOf(CardsKernels.DEAL, all);
      return CardsKernels.on(device).hands(deals).toArray();
    }
  }
}
