package dev.warpbean.examples;

import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceRecords;

/**
 * Prices a European call by Monte Carlo: a map makes each path's payoff, and a reduction adds them
 * up.
 */
public final class OptionPrice {
  /** Black and Scholes's price for the terms in {@link #main}. */
  private static final double EXACT = 10.4506;

  private OptionPrice() {}

  record Terms(double spot, double strike, double rate, double volatility) {}

  record Moments(double sum, double squares) {}

  /**
   * For one year. A hash of the path's number stands in for a generator, so that no path waits for
   * another.
   */
  @GpuMap
  static Moments payoff(Terms terms, @GpuMap.Index long path) {
    double normal =
        Math.sqrt(-2 * Math.log(uniform(2 * path))) * Math.cos(2 * Math.PI * uniform(2 * path + 1));
    double growth =
        terms.rate - terms.volatility * terms.volatility / 2 + terms.volatility * normal;
    double value =
        Math.exp(-terms.rate) * Math.max(0, terms.spot * Math.exp(growth) - terms.strike);
    return new Moments(value, value * value);
  }

  @GpuReduce
  static Moments add(Moments a, Moments b) {
    return new Moments(a.sum + b.sum, a.squares + b.squares);
  }

  /** SplitMix64, to a number above 0 and up to 1. */
  private static double uniform(long counter) {
    long bits = (counter + 1) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ bits >>> 30) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ bits >>> 27) * 0x94D049BB133111EBL;
    return (((bits ^ bits >>> 31) >>> 11) + 1) * 0x1p-53;
  }

  /** Compares the price with the formula's. */
  public static void main(String[] args) {
    try (Device device = Devices.open(OptionPrice.class)) {
      int paths = device.isGpu() ? 1 << 26 : 1 << 18;
      OptionPriceKernels kernels = OptionPriceKernels.on(device);
      try (DeviceRecords<Moments> payoffs = device.records(OptionPriceKernels.MOMENTS, paths)) {
        kernels.payoffInto(payoffs, new Terms(100, 100, 0.05, 0.2));
        Moments all = kernels.add(new Moments(0, 0), payoffs);
        double price = all.sum / paths;
        double error = Math.sqrt((all.squares / paths - price * price) / paths);
        if (!(Math.abs(price - EXACT) < 4 * error)) {
          throw new IllegalStateException("The price " + price + " is too far from " + EXACT + ".");
        }
        System.out.printf(
            "%s: %d paths price the option at %.4f, give or take %.4f. The formula gives %.4f.%n",
            device.name(), paths, price, error, EXACT);
      }
    }
  }
}
