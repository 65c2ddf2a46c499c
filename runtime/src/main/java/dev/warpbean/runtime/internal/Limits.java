package dev.warpbean.runtime.internal;

/** The launch limits that differ between devices. */
public record Limits(int multiprocessors, int threadsPerMultiprocessor, int sharedBytesPerBlock) {}
