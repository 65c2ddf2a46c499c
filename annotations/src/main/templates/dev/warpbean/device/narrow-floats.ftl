<#-- Half and BFloat16, and their vectors. -->
<#macro number type format cpp summary>
package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.NONE;

import dev.warpbean.CudaCode;

/**
 * ${summary}
 *
 * <p>Each conversion and operation rounds once, to the nearest and ties to even, and keeps subnormal
 * numbers. Every NaN that it gives has the bits {@code 0x7fff}. {@code equals} compares bits.
 */
public record ${type}(short bits) implements Comparable<${type}> {
  private static final String HEADER = "warpbean/halves.cuh";
  private static final NarrowFormat FORMAT = NarrowFormat.${format};

  /** Each value once, so that an array of them takes no more than its references. */
  private static final class All {
    static final ${type}[] VALUES = new ${type}[1 << Short.SIZE];

    static {
      for (int i = 0; i < VALUES.length; i++) {
        VALUES[i] = new ${type}((short) i);
      }
    }

    private All() {}
  }

  /** The number with these bits. Unlike the constructor, this makes no new object. */
  @CudaCode(value = "($result{$0})", effect = NONE)
  public static ${type} ofBits(short bits) {
    return All.VALUES[Short.toUnsignedInt(bits)];
  }
<#list ["float", "double"] as wide>

  /** The nearest number, or an infinity. */
  @CudaCode(value = "($result{wb::${cpp}::round($0)})", include = HEADER, effect = NONE)
  public static ${type} of(${wide} value) {
    return ofBits(FORMAT.round(value));
  }
</#list>

  /** The same number, exactly. */
  @CudaCode(value = "wb::${cpp}::widen($this.bits)", include = HEADER, effect = NONE)
  public float toFloat() {
    return FORMAT.widen(bits);
  }
<#list {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"} as name, operator>

  /** {@code this ${operator} other}. */
  @CudaCode(value = "($result{wb::${cpp}::${name}($this.bits, $0.bits)})", include = HEADER, effect = NONE)
  public ${type} ${name}(${type} other) {
    return of((double) toFloat() ${operator} other.toFloat());
  }
</#list>

  /** {@code this * factor + addend}, rounded once. */
  @CudaCode(value = "($result{wb::${cpp}::fma($this.bits, $0.bits, $1.bits)})", include = HEADER, effect = NONE)
  public ${type} fma(${type} factor, ${type} addend) {
    return of(NarrowFormat.sumRoundedToOdd((double) toFloat() * factor.toFloat(), addend.toFloat()));
  }

  /** The same bits with the other sign. */
  public ${type} negate() {
    return ofBits((short) (bits ^ Short.MIN_VALUE));
  }

  /** The same bits without the sign. */
  public ${type} abs() {
    return ofBits((short) (bits & Short.MAX_VALUE));
  }

  /** Whether it is not a number. */
  public boolean isNaN() {
    return Float.isNaN(toFloat());
  }

  /** In the order of {@link Float#compare}. */
  @Override
  public int compareTo(${type} other) {
    return Float.compare(toFloat(), other.toFloat());
  }

  /** The text of {@link #toFloat}. */
  @Override
  public String toString() {
    return Float.toString(toFloat());
  }
}
</#macro>
<#macro vector name type>
package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.READ;

import dev.warpbean.CudaCode;
import java.util.Objects;

/**
 * Eight neighbouring numbers, which a GPU moves in one 16-byte access. Any index works, but only one
 * that is a multiple of 8, in an array or row that starts at such a place, is fast.
 */
public record ${name}(<#list 0..7 as i>${type} s${i}<#sep>, </#list>) {
  /** The elements from {@code index} on. */
  @CudaCode(value = "wb::load<$result>($0[$1..])", effect = READ)
  public static ${name} load(${type}[] array, int index) {
    return new ${name}(array[index]<#list 1..7 as i>, array[index + ${i}]</#list>);
  }

  /** Replaces the elements from {@code index} on. */
  @CudaCode("wb::store($0[$1..], $this)")
  public void store(${type}[] array, int index) {
    array[index] = s0;
<#list 1..7 as i>
    array[index + ${i}] = s${i};
</#list>
  }

  /** One of the eight. It costs nothing where the build knows {@code index}, as in an unrolled loop. */
  public ${type} get(int index) {
    return switch (Objects.checkIndex(index, 8)) {
<#list 0..6 as i>
      case ${i} -> s${i};
</#list>
      default -> s7;
    };
  }
}
</#macro>
