package dev.warpbean.runtime.internal;

/** The elements of one array. Copies cover all of it and are complete when they return. */
public interface Memory {
  void write(Rows source);

  void read(Rows target);

  void free();
}
