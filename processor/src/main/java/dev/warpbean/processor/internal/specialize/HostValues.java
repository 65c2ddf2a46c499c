package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.library.Library;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spells out an {@link Op.Deferred} value as the steps by which the host makes it, and the numbers
 * that go with them. A report has little room, so arrays and objects go as far as they fit.
 */
final class HostValues {
  /** The elements that are sent of each array, in ever more modest attempts. */
  private static final List<Integer> EFFORTS = List.of(8, 4, 2, 0);

  private static final int MOST_DEPTH = 3;

  private final Instantiation in;
  private final Temporaries steps;
  private final Pos pos;
  private final List<Part> parts = new ArrayList<>();
  private final Map<Expr, Expr> texts = new HashMap<>();
  private int elements;
  private int room;
  private boolean overflowed;

  record Part(Op.Piece piece, @Nullable Expr value) {}

  private HostValues(Instantiation in, Temporaries steps, Pos pos) {
    this.in = in;
    this.steps = steps;
    this.pos = pos;
  }

  /** {@code value} is free to repeat. */
  static List<Part> of(Expr value, int room, Instantiation in, Temporaries steps, Pos pos) {
    HostValues values = new HostValues(in, steps, pos);
    for (int effort : EFFORTS) {
      values.parts.clear();
      values.elements = effort;
      values.room = room;
      values.overflowed = false;
      values.add(value, Expr.TRUE, 0);
      if (!values.overflowed) {
        break;
      }
    }
    return values.parts;
  }

  /**
   * @param present whether the value is there: in another case of a union it leads nowhere
   * @param depth the objects and arrays around it
   */
  private void add(Expr value, Expr present, int depth) {
    Type type = value.type();
    Optional<Op.Deferred> deferred = in.specializer.deferred(type);
    if (type instanceof Type.Text text) {
      parts.add(new Part(new Op.Text(text.text()), null));
    } else if (type.isSingleValue()) {
      step(Op.Step.NULL, 0);
    } else if (deferred.isPresent() || Strings.isString(type)) {
      parts.add(new Part(deferred.orElse(Op.Deferred.of(Op.Step.JOIN, type.parts().size())), null));
      IntStream.range(0, type.parts().size()).forEach(i -> add(field(value, i), present, depth));
    } else if (room <= 0) {
      overflowed = true;
      step(Op.Step.MISSING, 0);
    } else if (type instanceof Type.Primitive) {
      room--;
      parts.add(new Part(new Op.Value(), value));
    } else if (type instanceof Type.Enumeration enumeration) {
      parts.add(new Part(new Op.Deferred(Op.Step.ENUM, enumeration.name(), "", "", 1), null));
      add(Expr.convert(value, Type.Primitive.INT, pos), present, depth);
    } else if (type instanceof Type.Union union
        && room > 1
        && union.cases().stream()
            .allMatch(each -> each instanceof Type.Primitive || each.isSingleValue())
        && union.cases().stream().filter(Type.Primitive.class::isInstance).count() > 1) {
      boxes(value, present, depth);
    } else if (type instanceof Type.Union union) {
      step(Op.Step.CASE, 1 + union.cases().size());
      add(Conversions.tag(value, pos), present, depth);
      IntStream.range(0, union.cases().size())
          .forEach(
              tag ->
                  add(
                      field(value, tag),
                      Expr.and(present, Conversions.hasTag(value, tag, pos), pos),
                      depth));
    } else if (type instanceof Type.Array && depth < MOST_DEPTH) {
      array(value, present, depth);
    } else if (isObject(type) && depth < Math.min(MOST_DEPTH, elements)) {
      object(value, present, depth);
    } else {
      step(Op.Step.MISSING, 0);
    }
  }

  /** All the cases share one value, so that the arguments of a format fit. */
  private void boxes(Expr union, Expr present, int depth) {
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
    add(bits, present, depth);
    step(Op.Step.CASE, 1 + cases.size());
    add(Conversions.tag(union, pos), present, depth);
    for (Type each : cases) {
      if (each instanceof Type.Primitive) {
        parts.add(new Part(new Op.Deferred(Op.Step.BITS, "", each.label(), "", 0), null));
      } else {
        add(Expr.zero(each), present, depth);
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
        in.specializer.builtins.binding(method, pos).op(),
        wide ? Type.Primitive.LONG : Type.Primitive.INT,
        pos,
        number);
  }

  private void array(Expr array, Expr present, int depth) {
    Type element = array.type().indexed();
    Expr length = Expr.apply(Op.Simple.LENGTH, Type.Primitive.INT, pos, array);
    step(Op.Step.FIRST, 2);
    add(length, present, depth);
    String descriptor =
        element instanceof Type.Primitive primitive ? primitive.descriptor() : "Ljava/lang/Object;";
    parts.add(new Part(new Op.Deferred(Op.Step.ARRAY, "", "", "[" + descriptor, elements), null));
    for (int i = 0; i < elements; i++) {
      Expr has = Expr.and(present, Expr.compare(Op.Binary.LESS, Expr.of(i), length, pos), pos);
      add(
          guarded(has, Expr.apply(Op.Simple.LOAD, element, pos, array, Expr.of(i))),
          has,
          depth + 1);
    }
  }

  private void object(Expr object, Expr present, int depth) {
    Type.Struct struct =
        object.type() instanceof Type.Reference reference
            ? reference.target()
            : (Type.Struct) object.type();
    if (ClassPath.isJdk(struct.name())) {
      // The host cannot fill in the JDK's objects, but messages only ever show them.
      Expr text =
          depth > 0 ? Expr.INVALID : texts.computeIfAbsent(object, absent -> text(object, present));
      if (text.equals(Expr.INVALID)) {
        step(Op.Step.MISSING, 0);
      } else {
        add(text, present, 1);
      }
      return;
    }
    List<Type.Field> fields =
        struct
            .fields()
            .subList(0, struct.fields().size() - (TypeTests.isIdentified(struct) ? 1 : 0));
    parts.add(
        new Part(
            new Op.Deferred(
                Op.Step.OBJECT,
                struct.name(),
                fields.stream().map(Type.Field::name).collect(Collectors.joining(";")),
                "",
                fields.size()),
            null));
    for (int i = 0; i < fields.size(); i++) {
      add(
          object.type() instanceof Type.Reference
              ? guarded(present, Expr.apply(new Op.Get(i), fields.get(i).type(), pos, object))
              : field(object, i),
          present,
          depth + 1);
    }
  }

  private Expr text(Expr object, Expr present) {
    if (!(in.specializer.library.find(Strings.TO_STRING.in(Hierarchy.className(object.type())))
        instanceof Library.Found)) {
      return Expr.INVALID;
    }
    Expr text = new Strings(in).ownText(object, pos);
    return text.type().equals(Type.Open.INVALID)
        ? Expr.INVALID
        : steps.save("text", guarded(present, text));
  }

  private static boolean isObject(Type type) {
    return (type instanceof Type.Reference && !BoundCalls.isOpaque(type))
        || (type instanceof Type.Struct struct
            && !struct.isUnknown()
            && !Specializer.isClosure(type));
  }

  private Expr field(Expr whole, int index) {
    Type type = whole.type().parts().get(index);
    return type.isSingleValue()
        ? Expr.zero(type)
        : Expr.apply(new Op.Field(index), type, pos, whole);
  }

  private Expr guarded(Expr present, Expr value) {
    return present.equals(Expr.TRUE)
        ? value
        : new Expr.Conditional(present, value, Expr.zero(value.type()), value.type(), pos);
  }

  private void step(Op.Step step, int operands) {
    parts.add(new Part(Op.Deferred.of(step, operands), null));
  }
}
