package dev.warpbean.runtime;

import java.io.Serializable;

/** Three sizes or indices, as CUDA's {@code dim3}. */
public record Dim3(int x, int y, int z) implements Serializable {
  @Override
  public String toString() {
    return "(" + x + ", " + y + ", " + z + ")";
  }
}
