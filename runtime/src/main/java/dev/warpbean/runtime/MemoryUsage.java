package dev.warpbean.runtime;

import java.io.Serializable;

/**
 * What a device's memory holds at one moment, in bytes.
 *
 * @param held by this device's arrays
 * @param cached for its next arrays, until {@link Device#trim}
 * @param free on the whole GPU, or in the JVM's heap
 * @param pinned host memory, by pinned arrays and the buffers that copies go through
 */
public record MemoryUsage(long held, long cached, long free, long pinned) implements Serializable {}
