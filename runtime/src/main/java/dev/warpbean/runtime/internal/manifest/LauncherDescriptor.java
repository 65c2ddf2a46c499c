package dev.warpbean.runtime.internal.manifest;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** What a launcher says of its kernels. Reads their manifest when they are first loaded. */
public final class LauncherDescriptor {
  private final MethodHandles.Lookup launcher;
  private final Class<?> owner;
  private final String resource;
  private final String signature;
  private final JavaMethods jvm;
  private @Nullable Manifest manifest;

  public LauncherDescriptor(
      MethodHandles.Lookup launcher,
      Class<?> owner,
      String resource,
      String signature,
      JavaMethods jvm) {
    this.launcher = launcher;
    this.owner = owner;
    this.resource = resource;
    this.signature = signature;
    this.jvm = jvm;
  }

  public MethodHandles.Lookup launcher() {
    return launcher;
  }

  /** As much access to {@code type} as its module gives the launcher's. */
  public static MethodHandles.Lookup lookupIn(Class<?> type, MethodHandles.Lookup launcher)
      throws IllegalAccessException {
    if (!launcher.lookupClass().getModule().canRead(type.getModule())) {
      read(type.getModule(), launcher);
    }
    boolean open =
        type.getModule().isOpen(type.getPackageName(), launcher.lookupClass().getModule());
    return open ? MethodHandles.privateLookupIn(type, launcher) : launcher;
  }

  /**
   * A library may use modules that the launcher's does not require. Only that itself can add one.
   */
  private static void read(Module other, MethodHandles.Lookup launcher)
      throws IllegalAccessException {
    try {
      launcher
          .findVirtual(Module.class, "addReads", MethodType.methodType(Module.class, Module.class))
          .invoke(launcher.lookupClass().getModule(), other);
    } catch (Throwable e) {
      throw new IllegalAccessException(launcher + " cannot read " + other + ": " + e);
    }
  }

  public Class<?> owner() {
    return owner;
  }

  public JavaMethods jvm() {
    return jvm;
  }

  public synchronized Manifest manifest() {
    if (manifest == null) {
      manifest =
          Manifest.read(
              new BuildOutput(launcher.lookupClass(), resource, owner.getName()), signature);
    }
    return manifest;
  }
}
