package dev.warpbean.runtime;

/** The device, its driver or a kernel's compiled code cannot be used. */
public class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** With a message that names the cause and the remedy. */
  public DeviceException(String message) {
    super(message);
  }

  /** With the failure that led to this one. */
  public DeviceException(String message, Throwable cause) {
    super(message, cause);
  }
}
