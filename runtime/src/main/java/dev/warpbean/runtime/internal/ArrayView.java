package dev.warpbean.runtime.internal;

/** A device array as a backend sees it. */
public record ArrayView(ElementType type, Shape shape, Memory memory) {}
