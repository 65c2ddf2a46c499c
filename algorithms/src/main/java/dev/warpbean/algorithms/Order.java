package dev.warpbean.algorithms;

/** Which way to sort. Either way, equal keys keep their order. */
public enum Order {
  /** As {@link java.util.Arrays#sort}: -0.0 before 0.0, and NaN last. */
  ASCENDING,

  /** Greatest first, which is NaN if there is one. */
  DESCENDING
}
