package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spells out an {@link Op.Deferred} value as the steps by which the host makes it, and the numbers
 * that go with them. A report has little room, so arrays and objects go as far as they fit.
 */
final class HostValues {
  /**
   * The elements that are sent of each array, in ever more modest attempts. The last has no
   * objects.
   */
  private static final List<Integer> EFFORTS = List.of(8, 4, 2, 0);

  private final Specializer specializer;
  private final Pos pos;
  private final List<Part> parts = new ArrayList<>();
  private final int elements;
  private int room;
  private boolean overflowed;

  record Part(Op.Piece piece, @Nullable Expr value) {}

  private HostValues(Specializer specializer, int elements, int room, Pos pos) {
    this.specializer = specializer;
    this.elements = elements;
    this.room = room;
    this.pos = pos;
  }

  /** {@code value} is free to repeat. */
  static List<Part> of(Expr value, int room, Specializer specializer, Pos pos) {
    for (int attempt = 0; ; attempt++) {
      HostValues values = new HostValues(specializer, EFFORTS.get(attempt), room, pos);
      values.add(value);
      if (!values.overflowed || attempt == EFFORTS.size() - 1) {
        return values.parts;
      }
    }
  }

  /** It holds no addresses, so it does no harm to read a case that a union does not have. */
  private void add(Expr value) {
    Type type = value.type();
    Optional<Op.Deferred> deferred = specializer.deferred(type);
    if (type instanceof Type.Text text) {
      parts.add(
          new Part(
              text.isClass()
                  ? new Op.Deferred(Op.Step.CLASS, text.text(), "", "", 0)
                  : new Op.Text(text.text()),
              null));
    } else if (type.isSingleValue()) {
      step(Op.Step.NULL, 0);
    } else if (deferred.isPresent()) {
      deferred(deferred.get(), value);
    } else if (room <= 0) {
      overflowed = true;
      step(Op.Step.MISSING, 0);
    } else if (type instanceof Type.Primitive) {
      room--;
      parts.add(new Part(new Op.Value(), value));
    } else if (type instanceof Type.Enumeration enumeration) {
      parts.add(new Part(new Op.Deferred(Op.Step.ENUM, enumeration.name(), "", "", 1), null));
      add(Expr.convert(value, Type.Primitive.INT, pos));
    } else if (room > 1
        && type.cases().stream()
            .allMatch(each -> each instanceof Type.Primitive || each.isSingleValue())
        && type.cases().stream().filter(Type.Primitive.class::isInstance).count() > 1) {
      boxes(value);
    } else {
      step(Op.Step.CASE, 1 + type.cases().size());
      add(Conversions.tag(value, pos));
      IntStream.range(0, type.cases().size()).forEach(tag -> add(field(value, tag)));
    }
  }

  private void deferred(Op.Deferred op, Expr value) {
    if (op.step() == Op.Step.OBJECT && elements == 0) {
      step(Op.Step.MISSING, 0);
    } else if (op.step() == Op.Step.FIRST) {
      Expr array = field(value, 1);
      Op.Deferred all = specializer.deferred(array.type()).orElseThrow();
      step(Op.Step.FIRST, 2);
      add(field(value, 0));
      deferred(all.taking(Math.min(elements, all.operands())), array);
    } else {
      parts.add(new Part(op, null));
      IntStream.range(0, op.operands()).forEach(i -> add(field(value, i)));
    }
  }

  /** All the cases share one value, so that the arguments of a format fit. */
  private void boxes(Expr union) {
    List<Type> cases = union.type().cases();
    Expr bits = Expr.zero(Type.Primitive.LONG);
    for (int tag = 0; tag < cases.size(); tag++) {
      if (cases.get(tag) instanceof Type.Primitive) {
        bits =
            new Expr.Conditional(
                Conversions.hasTag(union, tag, pos),
                Expr.convert(raw(field(union, tag)), bits.type(), pos),
                bits,
                bits.type(),
                pos);
      }
    }
    step(Op.Step.THEN, 2);
    add(bits);
    step(Op.Step.CASE, 1 + cases.size());
    add(Conversions.tag(union, pos));
    for (Type each : cases) {
      if (each instanceof Type.Primitive) {
        parts.add(new Part(new Op.Deferred(Op.Step.BITS, "", each.label(), "", 0), null));
      } else {
        add(Expr.zero(each));
      }
    }
  }

  private Expr raw(Expr number) {
    if (!((Type.Primitive) number.type()).isFloating()) {
      return number;
    }
    boolean wide = number.type() == Type.Primitive.DOUBLE;
    MethodRef method =
        wide
            ? new MethodRef("java.lang.Double", "doubleToRawLongBits", "(D)")
            : new MethodRef("java.lang.Float", "floatToRawIntBits", "(F)");
    return Expr.apply(
        specializer.builtins.binding(method, pos).op(),
        wide ? Type.Primitive.LONG : Type.Primitive.INT,
        pos,
        number);
  }

  private Expr field(Expr whole, int index) {
    Type type = whole.type().parts().get(index);
    return type.isSingleValue()
        ? Expr.zero(type)
        : Expr.apply(new Op.Field(index), type, pos, whole);
  }

  private void step(Op.Step step, int operands) {
    parts.add(new Part(Op.Deferred.of(step, operands), null));
  }
}
