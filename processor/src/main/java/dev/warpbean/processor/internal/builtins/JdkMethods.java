package dev.warpbean.processor.internal.builtins;

import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Meaning;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The static methods of the JDK that kernels can call. Each is the function of the same name, in
 * snake case, in {@code math.cuh} or {@code bits.cuh}; C++ picks the overload.
 */
public final class JdkMethods {
  public static final String STRICT_MATH = "java.lang.StrictMath";
  private static final String MATH = "java.lang.Math";

  private static final Set<String> MATH_METHODS =
      names(
          """
          abs absExact acos addExact asin atan atan2 cbrt ceil ceilDiv ceilDivExact ceilMod clamp copySign
          cos cosh decrementExact divideExact exp expm1 floor floorDiv floorDivExact floorMod fma
          getExponent hypot IEEEremainder incrementExact log log10 log1p max min multiplyExact
          multiplyFull multiplyHigh negateExact nextAfter nextDown nextUp pow powExact rint round scalb
          signum sin sinh sqrt subtractExact tan tanh toDegrees toIntExact toRadians ulp
          unsignedMultiplyExact unsignedMultiplyHigh unsignedPowExact
          """);

  private static final Set<String> BOX_METHODS =
      names(
          """
          bitCount compare compareUnsigned compress divideUnsigned doubleToLongBits doubleToRawLongBits
          expand float16ToFloat floatToFloat16 floatToIntBits floatToRawIntBits hashCode highestOneBit
          intBitsToFloat isFinite isInfinite isNaN logicalAnd logicalOr logicalXor longBitsToDouble
          lowestOneBit max min numberOfLeadingZeros numberOfTrailingZeros remainderUnsigned reverse
          reverseBytes rotateLeft rotateRight signum sum toUnsignedInt toUnsignedLong valueOf
          """);

  /** Those of {@code Math} whose last bits differ from one machine to another. */
  private static final Set<String> APPROXIMATE =
      names(
          "acos asin atan atan2 cbrt cos cosh exp expm1 hypot log log10 log1p pow sin sinh tan"
              + " tanh");

  private JdkMethods() {}

  /** The method of {@code Math} for one of {@code StrictMath} that has the same answers. */
  public static MethodRef fastest(MethodRef ref) {
    return ref.owner().equals(STRICT_MATH) && isExact(ref.in(MATH)) ? ref.in(MATH) : ref;
  }

  /** Whether it is one of these, and gives the same on each JVM and GPU. */
  public static boolean isExact(MethodRef ref) {
    return has(ref) && !APPROXIMATE.contains(ref.name());
  }

  public static boolean has(MethodRef ref) {
    boolean primitivesOnly = ref.descriptor().matches("\\([ZBCSIJFD]+\\)");
    return primitivesOnly
        && (ref.owner().equals(MATH)
            ? MATH_METHODS.contains(ref.name())
            : TypeMapper.isBox(ref.owner()) && BOX_METHODS.contains(ref.name()));
  }

  static Binding binding(MethodRef ref) {
    String header = MATH_METHODS.contains(ref.name()) ? "warpbean/math.cuh" : "warpbean/bits.cuh";
    Meaning meaning =
        switch (ref.name()) {
          case "min" -> Meaning.MIN;
          case "max" -> Meaning.MAX;
          case "floorMod" -> Meaning.FLOOR_MOD;
          case "floor", "ceil", "rint" -> Meaning.WHOLE_NUMBER;
          case "sqrt" -> Meaning.SQUARE_ROOT;
          default -> Meaning.OPAQUE;
        };
    return new Binding(
        Op.Intrinsic.pure(ref, call(function(ref), ref), List.of(header)).meaning(meaning, 0),
        preconditions(ref));
  }

  /** When the method throws, in Java's order and with Java's messages. */
  private static List<Precondition> preconditions(MethodRef ref) {
    boolean wide = ref.descriptor().startsWith("(J") && !ref.name().equals("toIntExact");
    String fits = call(function(ref) + "_fits", ref);
    Precondition overflow = arithmetic(fits, wide ? "long overflow" : "integer overflow");
    Precondition zero = arithmetic("$1 != 0", "/ by zero");
    return switch (ref.name()) {
      case "addExact",
          "subtractExact",
          "multiplyExact",
          "incrementExact",
          "decrementExact",
          "negateExact",
          "toIntExact" ->
          List.of(overflow);
      case "absExact" ->
          List.of(
              arithmetic(
                  fits,
                  "Overflow to represent absolute value of "
                      + (wide ? "Long" : "Integer")
                      + ".MIN_VALUE"));
      case "floorDiv", "floorMod", "ceilDiv", "ceilMod", "divideUnsigned", "remainderUnsigned" ->
          List.of(zero);
      case "divideExact", "floorDivExact", "ceilDivExact" ->
          List.of(
              zero,
              arithmetic("wb::quotient_fits($0, $1)", wide ? "long overflow" : "integer overflow"));
      case "unsignedMultiplyExact" -> List.of(unsigned(fits, wide));
      case "powExact" -> List.of(arithmetic("$1 >= 0", "negative exponent"), overflow);
      case "unsignedPowExact" ->
          List.of(arithmetic("$1 >= 0", "negative exponent"), unsigned(fits, wide));
      case "clamp" ->
          List.of(
              argument("$1 == $1", "min is NaN"),
              argument("$2 == $2", "max is NaN"),
              argument("wb::compare($1, $2) <= 0", 1, " > ", 2));
      default -> List.of();
    };
  }

  private static Precondition unsigned(String fits, boolean wide) {
    return arithmetic(fits, wide ? "unsigned long overflow" : "unsigned integer overflow");
  }

  private static Precondition arithmetic(String condition, String message) {
    return new Precondition(condition, ArithmeticException.class, List.of(message));
  }

  private static Precondition argument(String condition, Object... message) {
    return new Precondition(condition, IllegalArgumentException.class, List.of(message));
  }

  private static String function(MethodRef ref) {
    return "wb::"
        + ref.name()
            .replace("NaN", "Nan")
            .replace("IEEEr", "ieeeR")
            .replaceAll("([A-Z])", "_$1")
            .toLowerCase(Locale.ROOT);
  }

  private static String call(String function, MethodRef ref) {
    return IntStream.range(0, ref.descriptor().length() - "()".length())
        .mapToObj(operand -> "$" + operand)
        .collect(Collectors.joining(", ", function + "(", ")"));
  }

  private static Set<String> names(String text) {
    return Set.of(text.strip().split("\\s+"));
  }

  /** Calls it here: this JVM has the same function, and it is no code of the user's. */
  public static Optional<Expr.Const> evaluate(MethodRef ref, List<Expr> arguments, Type result) {
    MethodType type = MethodType.fromMethodDescriptorString(ref.descriptor() + "V", null);
    try {
      Method method = Class.forName(ref.owner()).getMethod(ref.name(), type.parameterArray());
      Object[] values =
          arguments.stream()
              .map(argument -> (Expr.Const) argument)
              .map(
                  value ->
                      value.type() == Type.Primitive.INT
                          ? (Object) (int) value.bits()
                          : Constants.number(value))
              .toArray();
      // The test of a precondition has its method's name, and another result.
      return result instanceof Type.Primitive primitive
              && primitive.label().equals(method.getReturnType().getName())
          ? Optional.of(Constants.of(method.invoke(null, values), primitive, null))
          : Optional.empty();
    } catch (ReflectiveOperationException | IllegalArgumentException throwsOrTakesOtherTypes) {
      return Optional.empty();
    }
  }
}
