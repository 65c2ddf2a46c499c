package dev.warpbean.processor.internal.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a value's bytes lie, in C++ and in the generated codecs. A record is laid out as C does it,
 * and aligned to as much of its size as divides 16, so that one wide load can fetch it. A plain
 * union is an int, its tag, and then each case at one and the same offset.
 */
public record Layout(long bytes, int alignment, List<Long> offsets) {
  private static final int WIDEST_LOAD = 16;

  public static Layout of(Type type) {
    if (type instanceof Type.Primitive primitive) {
      return new Layout(primitive.bytes(), primitive.bytes(), List.of());
    } else if (type instanceof Type.Enumeration) {
      return of(Type.Primitive.INT);
    } else if (type instanceof Type.Array array) {
      return new Layout(
          roundUp(Long.BYTES + (long) array.rank() * Integer.BYTES, Long.BYTES),
          Long.BYTES,
          List.of());
    } else if (type instanceof Type.Span) {
      return new Layout(2L * Long.BYTES, Long.BYTES, List.of());
    }
    if (type instanceof Type.Reference
        || type instanceof Type.Foreign
        || type instanceof Type.Tile) {
      // Only nvcc knows an opaque type, which never crosses, so this serves only for estimates.
      return of(Type.Primitive.LONG);
    } else if (type.isSingleValue()) {
      return of(Type.Primitive.BYTE);
    } else if (!(type instanceof Type.Struct || type instanceof Type.Union)) {
      throw new UnknownNodeException(type);
    }
    Layout natural = type instanceof Type.Union union ? ofUnion(union) : ofSequence(type.parts());

    if (!type.isPlain()) {
      return natural;
    }
    long bytes = Math.max(1, natural.bytes);
    return new Layout(
        bytes, (int) Math.min(WIDEST_LOAD, Long.lowestOneBit(bytes)), natural.offsets);
  }

  private static Layout ofUnion(Type.Union union) {
    List<Type> stored = union.cases().stream().filter(each -> !each.isSingleValue()).toList();
    if (!union.isPlain()) {

      return ofSequence(Stream.concat(Stream.of(Type.Primitive.INT), stored.stream()).toList());
    }
    List<Layout> cases = stored.stream().map(Layout::of).toList();
    int alignment = cases.stream().mapToInt(Layout::alignment).reduce(Integer.BYTES, Math::max);
    long largest = cases.stream().mapToLong(Layout::bytes).max().orElse(0);
    return new Layout(
        roundUp(alignment + largest, alignment),
        alignment,
        Collections.nCopies(union.cases().size(), (long) alignment));
  }

  public static Layout ofSequence(List<Type> types) {
    List<Long> offsets = new ArrayList<>();
    long end = 0;
    int alignment = 1;
    for (Type type : types) {
      Layout part = of(type);
      offsets.add(roundUp(end, part.alignment));
      end = roundUp(end, part.alignment) + part.bytes;
      alignment = Math.max(alignment, part.alignment);
    }
    return new Layout(roundUp(end, alignment), alignment, offsets);
  }

  /** Text that is equal for two plain types exactly when they are the same. */
  public static String describe(Type type) {
    if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .map(field -> describe(field.type()) + " " + field.name())
          .collect(Collectors.joining(", ", struct.name() + "(", ")"));
    } else if (type instanceof Type.Enumeration enumeration) {
      return enumeration.name() + "{" + String.join(", ", enumeration.constants()) + "}";
    } else if (type instanceof Type.Union union) {
      return union.cases().stream()
          .map(Layout::describe)
          .collect(Collectors.joining(" | ", "<", ">"));
    }
    return type.label();
  }

  public static long roundUp(long value, int multiple) {
    return (value + multiple - 1) / multiple * multiple;
  }
}
