package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells out the values in printed text, so that only primitives go to the host. */
final class HostCallExpander {
  /** The room in a fault report. */
  private static final int MOST_VALUES = 32;

  /** Each combination of the cases of its unions is a call of its own. */
  private static final int MOST_FORMS = 256;

  private final Instantiation in;
  private final Op.HostCall call;
  private final Pos pos;
  private int forms;

  /** A piece of an argument, with its operand if it takes one. */
  private record Part(int argument, Op.Piece piece, @Nullable Expr value) {
    Part text(String text) {
      return new Part(argument, new Op.Text(text), null);
    }

    Part showing(Expr other) {
      return new Part(argument, new Op.Value(), other);
    }

    Part choosing(List<String> texts, Expr index) {
      return new Part(argument, new Op.Choice(texts), index);
    }
  }

  HostCallExpander(Instantiation in, Op.HostCall call, Pos pos) {
    this.in = in;
    this.call = call;
    this.pos = pos;
  }

  Expr expand(List<Expr> given) {
    Temporaries steps = in.temporaries(pos);
    boolean simple =
        given.stream()
            .map(Expr::type)
            .allMatch(type -> type instanceof Type.Primitive || type instanceof Type.Enumeration);
    Iterator<Expr> operands = (simple ? given : steps.stable(given)).iterator();
    List<Part> parts = new ArrayList<>();
    for (int argument = 0; argument < call.arguments().size(); argument++) {
      for (Op.Piece piece : call.arguments().get(argument)) {
        parts.add(new Part(argument, piece, piece instanceof Op.Text ? null : operands.next()));
      }
    }
    return Conversions.then(steps, spelled(parts));
  }

  private Expr spelled(List<Part> given) {
    Temporaries steps = in.temporaries(pos);
    List<Part> parts = new ArrayList<>(given);
    for (int i = 0; i < parts.size(); ) {
      Part part = parts.get(i);
      Expr value = part.value;
      if (value == null || value.type() instanceof Type.Primitive) {
        i++;
      } else if (value.type().equals(Type.Open.INVALID)) {
        return value;
      } else if (value.type() instanceof Type.Union union && !isChoiceOfTexts(union)) {
        int at = i;
        return Conversions.then(
            steps,
            in.conversions.byCase(
                value,
                each -> {
                  parts.set(at, part.showing(each));
                  return spelled(parts);
                },
                pos));
      } else {
        parts.remove(i);
        // An exception's argument with no pieces is null.
        boolean nullArgument =
            value.type() == Type.Null.NULL
                && call.action() == Op.Action.THROW
                && parts.stream().noneMatch(other -> other.argument == part.argument);
        int room = MOST_VALUES - (int) parts.stream().filter(other -> other.value != null).count();
        parts.addAll(i, nullArgument ? List.of() : partsOf(part, value, room, steps));
      }
    }
    return steps.then(finished(parts));
  }

  private List<Part> partsOf(Part part, Expr value, int room, Temporaries steps) {
    Type type = value.type();
    Strings strings = new Strings(in);
    if (type.isSingleValue() && !type.isClassObject()) {
      return List.of(part.text(textOf(type)));
    } else if (type instanceof Type.Union) {
      return List.of(
          part.choosing(
              type.cases().stream().map(HostCallExpander::textOf).toList(),
              Conversions.tag(value, pos)));
    } else if (type.isClassObject() || in.specializer.deferred(type).isPresent()) {
      return HostValues.of(value, room, in.specializer, pos).stream()
          .map(each -> new Part(part.argument, each.piece(), each.value()))
          .toList();
    } else if (call.target().isEmpty()) {
      throw Problem.THROW.at(pos);
    } else if (!Strings.isString(type) && !strings.hasStandardText(type)) {
      return List.of(part.showing(steps.save("text", strings.ownText(value, pos))));
    } else if (type instanceof Type.Enumeration enumeration) {
      return List.of(
          part.choosing(enumeration.constants(), Expr.convert(value, Type.Primitive.INT, pos)));
    }
    Type.Struct struct = (Type.Struct) type;
    boolean record = !Strings.isString(type);
    List<Part> parts = new ArrayList<>(List.of(part.text(record ? struct.label() + "[" : "")));
    for (int i = 0; i < struct.fields().size(); i++) {
      Type.Field field = struct.fields().get(i);
      if (record) {
        parts.add(part.text((i == 0 ? "" : ", ") + field.name() + "="));
      }
      parts.add(part.showing(Expr.apply(new Op.Field(i), field.type(), pos, value)));
    }
    if (record) {
      parts.add(part.text("]"));
    }
    return parts;
  }

  private static boolean isChoiceOfTexts(Type.Union union) {
    return !union.cases().isEmpty()
        && union.cases().stream()
            .allMatch(each -> each instanceof Type.Text && !each.isClassObject());
  }

  private static String textOf(Type single) {
    return single instanceof Type.Text text ? text.text() : "null";
  }

  private Expr finished(List<Part> parts) {
    List<Expr> values = parts.stream().flatMap(part -> Stream.ofNullable(part.value)).toList();
    if (call.action() == Op.Action.THROW && values.size() > MOST_VALUES) {
      throw Problem.TOO_COMPLEX.at(pos, "This exception's message", MOST_VALUES + " values");
    } else if (++forms > MOST_FORMS) {
      throw Problem.TOO_COMPLEX.at(pos, "The number of forms that this text can take", MOST_FORMS);
    }
    List<List<Op.Piece>> arguments =
        IntStream.range(0, call.arguments().size())
            .mapToObj(
                argument ->
                    parts.stream()
                        .filter(part -> part.argument == argument)
                        .map(Part::piece)
                        .toList())
            .toList();
    return new Expr.Apply(
        new Op.HostCall(call.action(), call.target(), call.descriptor(), arguments),
        values,
        Type.Primitive.VOID,
        pos);
  }
}
