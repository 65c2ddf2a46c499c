package dev.warpbean;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method as a tile kernel, whose body runs once for each block and works on whole {@link
 * dev.warpbean.device.Tile}s. The build chooses its threads and shared memory, and runs its
 * products on the tensor cores. Launch it with {@code Launch.grid}.
 *
 * <p>It is declared, and gets its launch methods, as a {@link GpuKernel} does.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface GpuTiles {
  /** See {@link GpuKernel#checks}. Loads and stores of tiles are safe either way. */
  boolean checks() default true;

  /** See {@link GpuKernel#math}. It applies to lambdas, and does not change a product. */
  MathMode math() default MathMode.STRICT;

  /** See {@link GpuKernel#name}. */
  String name() default "";
}
