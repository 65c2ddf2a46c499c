package dev.warpbean;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets a thread make an array whose length is known only at run time: {@code @MaxLength(64)
 * double[] copy = new double[spots.length]}. The thread's stack gets room for the most, and a
 * longer array is a fault.
 *
 * <p>It covers each array that is made, by {@code new} or {@code clone()}, in the value that the
 * variable or the field is given.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
// A class file keeps a local variable's annotation only if it is also one of types.
@Target({ElementType.LOCAL_VARIABLE, ElementType.FIELD, ElementType.TYPE_USE})
public @interface MaxLength {
  /** The greatest length, in each dimension whose length the build does not know. */
  int value();
}
