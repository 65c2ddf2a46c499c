package dev.warpbean.runtime;

/**
 * An error has ended the GPU's context, and with it all of its arrays. Every later call fails in
 * the same way, until the process is started again.
 */
public final class DeviceLostException extends DeviceException {
  private static final long serialVersionUID = 1L;

  /** With the first error as its cause. */
  public DeviceLostException(String message, Throwable cause) {
    super(message, cause);
  }
}
