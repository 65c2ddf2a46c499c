package dev.warpbean;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method that a device applies to whole arrays, element by element. For {@code
 * static float axpy(float a, float x, float y)} the launcher gets {@code DeviceFloats axpy(a, x,
 * y)} and {@code axpyInto(result, a, x, y)}.
 *
 * <p>A parameter that is a primitive, an enum, a record, a class with final fields or a sealed type
 * takes a device array or a single value. The arrays' shapes broadcast by NumPy's rules. A
 * parameter that is an array or a span gets the whole device array. The method cannot use thread
 * indices, shared memory or barriers.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface GpuMap {
  /**
   * {@link GpuReduce} methods of the same class to fuse this map into, so that its results are
   * never stored. With {@code "add"}, a map {@code square} also gives {@code addOfSquare(identity,
   * x)}.
   */
  String[] reducedBy() default {};

  /** As {@link GpuKernel#checks}. */
  boolean checks() default true;

  /** As {@link GpuKernel#callDepth}. */
  int callDepth() default 64;

  /** As {@link GpuKernel#math}. */
  MathMode math() default MathMode.STRICT;

  /** What the launcher's methods are named after, if not this method. */
  String name() default "";

  /** Marks a {@code long} parameter that gets the element's place in the result, row after row. */
  @Documented
  @Retention(RetentionPolicy.CLASS)
  @Target(ElementType.PARAMETER)
  @interface Index {}
}
