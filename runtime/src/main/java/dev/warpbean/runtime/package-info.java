/**
 * Devices, arrays, streams and launches. Start at {@link dev.warpbean.runtime.Device}. All of it
 * may be called from any thread.
 */
@NullMarked
package dev.warpbean.runtime;

import org.jspecify.annotations.NullMarked;
