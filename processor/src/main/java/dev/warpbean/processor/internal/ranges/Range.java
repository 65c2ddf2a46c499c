package dev.warpbean.processor.internal.ranges;

import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Type;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;

/** The whole numbers from {@code low} to {@code high}. Arithmetic on them never wraps. */
record Range(BigInteger low, BigInteger high) {
  private static final Range INT = of(Integer.MIN_VALUE, Integer.MAX_VALUE);
  private static final Range LONG = of(Long.MIN_VALUE, Long.MAX_VALUE);

  static Range of(long low, long high) {
    return new Range(BigInteger.valueOf(low), BigInteger.valueOf(high));
  }

  static Range of(Type type) {
    if (!(type instanceof Type.Primitive primitive)) {
      return LONG;
    }
    return switch (primitive) {
      case BYTE -> of(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case CHAR -> of(Character.MIN_VALUE, Character.MAX_VALUE);
      case SHORT -> of(Short.MIN_VALUE, Short.MAX_VALUE);
      case INT -> INT;
      default -> LONG;
    };
  }

  boolean isAtLeast(long least) {
    return low.compareTo(BigInteger.valueOf(least)) >= 0;
  }

  boolean isSingle() {
    return low.equals(high);
  }

  boolean fits(Type type) {
    Range all = of(type);
    return low.compareTo(all.low) >= 0 && high.compareTo(all.high) <= 0;
  }

  Range hull(Range other) {
    return new Range(low.min(other.low), high.max(other.high));
  }

  /** If they have nothing in common the code cannot run, and either will do. */
  Range meet(Range other) {
    Range both = new Range(low.max(other.low), high.min(other.high));
    return both.low.compareTo(both.high) <= 0 ? both : this;
  }

  Range upTo(BigInteger most) {
    return meet(new Range(low, most));
  }

  Range from(BigInteger least) {
    return meet(new Range(least, high));
  }

  /** Of values whose lowest {@code zeros} bits are zero. */
  Range multiplesOnly(int zeros) {
    return upTo(high.shiftRight(zeros).shiftLeft(zeros));
  }

  Range plus(BigInteger offset) {
    return new Range(low.add(offset), high.add(offset));
  }

  /** What {@code op} gives before it wraps to {@code type}. A shift's count is already masked. */
  Range apply(Op.Binary op, Range right, Type type) {
    boolean natural = isAtLeast(0);
    return switch (op) {
      case ADD -> corners(right, BigInteger::add);
      case SUBTRACT -> corners(right, BigInteger::subtract);
      case MULTIPLY -> corners(right, BigInteger::multiply);
      case DIVIDE -> right.isAtLeast(1) ? corners(right, BigInteger::divide) : of(type);
      case REMAINDER -> {
        BigInteger most = right.high.subtract(BigInteger.ONE);
        yield right.isAtLeast(1) ? hull(of(0, 0)).meet(new Range(most.negate(), most)) : of(type);
      }
      case SHIFT_RIGHT -> corners(right, (value, count) -> value.shiftRight(count.intValue()));
      case SHIFT_RIGHT_UNSIGNED ->
          natural
              ? apply(Op.Binary.SHIFT_RIGHT, right, type)
              : right.isAtLeast(1)
                  ? new Range(BigInteger.ZERO, of(type).high.shiftRight(right.low.intValue() - 1))
                  : of(type);
      case AND -> of(type).meet(asMask(type)).meet(right.asMask(type));
      case OR, XOR ->
          natural && right.isAtLeast(0)
              ? of(0, (1L << high.max(right.high).bitLength()) - 1)
              : of(type);
      default -> of(type);
    };
  }

  private Range asMask(Type type) {
    return isAtLeast(0) ? new Range(BigInteger.ZERO, high) : of(type);
  }

  private Range corners(Range right, BinaryOperator<BigInteger> op) {
    List<BigInteger> corners =
        List.of(
            op.apply(low, right.low),
            op.apply(low, right.high),
            op.apply(high, right.low),
            op.apply(high, right.high));
    return new Range(Collections.min(corners), Collections.max(corners));
  }
}
