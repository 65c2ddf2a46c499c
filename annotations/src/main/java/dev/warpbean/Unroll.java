package dev.warpbean;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Unrolls the loop whose variable it marks: {@code for (@Unroll int k = 0; k < 8; k++)}. A local
 * array stays in registers only if unrolling makes all of its indices constant.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
// A class file keeps a local variable's annotation only if it is also one of types.
@Target({ElementType.LOCAL_VARIABLE, ElementType.TYPE_USE})
public @interface Unroll {
  /** Copies of the body in each pass; 0 unrolls completely and 1 not at all. */
  int value() default 0;
}
