package org.jetbrains.jps.javac;

/** Stands in for IntelliJ's class of this name. */
public final class APIWrappers {
  private APIWrappers() {}

  /** What its proxies implement too. */
  public interface WrapperDelegateAccessor {
    Object getWrapperDelegate();
  }

  public static <T> T unwrap(Class<? extends T> type, T wrapper) {
    return wrapper instanceof WrapperDelegateAccessor accessor
        ? type.cast(accessor.getWrapperDelegate())
        : null;
  }
}
