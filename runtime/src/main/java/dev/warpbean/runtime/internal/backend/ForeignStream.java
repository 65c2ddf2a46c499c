package dev.warpbean.runtime.internal.backend;

/** A CUDA stream as other libraries take it. JCuda's type is not named, since only a GPU has it. */
public record ForeignStream(long handle, Object forJCuda) {}
