package dev.warpbean;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static, associative method {@code T op(T, T)} that a device reduces and scans arrays
 * with. It need not be commutative. For {@code add} the launcher gets {@code add(identity, x)},
 * {@code addAlong}, {@code addInclusiveScan} and {@code addExclusiveScan}, each also with {@code
 * Into}.
 *
 * <p>Values are grouped by their places alone, so a result has the same bits on every run and every
 * device. The method may be called more than once on the same values, so it should only compute.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface GpuReduce {
  /**
   * Whether the launcher also gets {@code addByGroup(groupCount, groups, identity, x)}, which gives
   * a total for each group number, and the same for each map that is fused into this.
   */
  boolean grouped() default false;

  /** As {@link GpuKernel#checks}. */
  boolean checks() default true;

  /** As {@link GpuKernel#callDepth}. */
  int callDepth() default 64;

  /** As {@link GpuKernel#math}. */
  MathMode math() default MathMode.STRICT;

  /**
   * What the launcher's methods are named after, and {@code reducedBy} calls it, if not this
   * method.
   */
  String name() default "";
}
