package dev.warpbean;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Binds a method to CUDA C++ or inline PTX. The GPU runs this code and the JVM backend runs the
 * method's Java body, so the two must agree.
 *
 * <p>The code is one expression, or else statements ending in {@code ;} or a brace. In it:
 *
 * <ul>
 *   <li>{@code $0}, {@code $1}… are the arguments and {@code $this} is the receiver. An array has
 *       {@code .data} and {@code .length}; a functional interface is a C++ callable.
 *   <li>{@code $0[$1]} is the array's element, bounds-checked as in Java.
 *   <li>{@code $0[$1..]} is the 16 bytes from that element on, all checked, in an array of
 *       primitives, {@code Half}s or {@code BFloat16}s: {@code .data} points at them, and {@code
 *       .aligned} says whether one access can take them.
 *   <li>{@code $result} is the C++ type of the method's result.
 *   <li>{@code $scratch} is a pointer to the shared memory that {@link #scratch} asks for.
 *   <li>{@code $thread} is the running thread's state, which Warpbean's own headers take.
 *   <li>{@code $$} is a dollar sign.
 * </ul>
 *
 * <p>On a class, the value names the C++ type that stands for it. Such a class is opaque: kernels
 * use it through bound methods alone.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface CudaCode {
  /** The C++ code. */
  String value();

  /** The code for kernels in {@link MathMode#FAST}, if it differs. */
  String fast() default "";

  /** Headers that the code needs, as they would stand in {@code #include "…"}. */
  String[] include() default {};

  /** What the code does besides computing its result. */
  Effect effect() default Effect.WRITE;

  /** A C++ condition on the arguments. Where it is false, the kernel faults. */
  String requires() default "";

  /** The message of the {@link IllegalArgumentException} when {@link #requires} is false. */
  String otherwise() default "";

  /** How many values of the result's type the code needs in the block's shared memory. */
  int scratch() default 0;

  /** What bound code does besides computing its result. */
  enum Effect {
    /** Nothing: the result depends on the arguments and the thread alone. */
    NONE,
    /** It reads memory. */
    READ,
    /** It may read and write memory, including any array that it is given. */
    WRITE,
    /** As {@link #WRITE}, and it waits for other threads of the warp or block. */
    COLLECTIVE,
    /** As {@link #WRITE}, and it waits for the whole grid, which needs a cooperative launch. */
    GRID
  }
}
