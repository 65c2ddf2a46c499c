package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.DeviceException;

/** A driver call returned an error. */
public final class DriverException extends DeviceException {
  public static final int OUT_OF_MEMORY = 2;
  public static final int INVALID_IMAGE = 200;
  public static final int NO_BINARY_FOR_GPU = 209;
  public static final int UNSUPPORTED_PTX_VERSION = 222;

  private static final long serialVersionUID = 1L;

  private final int code;

  public DriverException(String call, int code, String name) {
    super(call + " failed with " + name + " (" + code + ").");
    this.code = code;
  }

  int code() {
    return code;
  }
}
