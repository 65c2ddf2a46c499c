package demo;

import dev.warpbean.GpuMap;

final class Probe {
  private Probe() {}

  @GpuMap
  static int probe(long key) {
    return Keys.twice(Keys.bucket(key));
  }
}
