package demo;

import dev.warpbean.GpuMap;
import org.apache.commons.codec.digest.MurmurHash3;

public final class Keys {
  private Keys() {}

  @GpuMap
  static int bucket(long key) {
    return Math.floorMod(MurmurHash3.hash32(key), 1024);
  }

  static int twice(int x) {
    return 2 * x;
  }
}
