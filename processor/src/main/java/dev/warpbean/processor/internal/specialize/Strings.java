package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.model.KernelClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * A string constant is all in its type. Text that {@code +} joins is a struct of the parts, which
 * only the host can put together.
 */
final class Strings {
  static final MethodRef TO_STRING = new MethodRef("java.lang.Object", "toString", "()");

  private final Instantiation in;

  Strings(Instantiation in) {
    this.in = in;
  }

  static boolean isString(Type type) {
    return Hierarchy.className(type).equals(Type.Open.STRING_NAME);
  }

  Expr joined(List<Expr> parts, Pos pos) {
    List<Expr> values = new ArrayList<>();
    for (Expr part : parts) {
      Expr value = withOwnTexts(part, pos);
      if (value.type().equals(Type.Open.INVALID)) {
        return value;
      }
      values.add(value);
    }
    List<Type.Field> fields =
        Collections.nCopies(values.size(), new Type.Field("part", Type.Open.OBJECT));
    return Operations.struct(new Type.Struct(Type.Open.STRING_NAME, fields), values, pos);
  }

  /** Java calls each {@code toString} where the text is joined, and not where it is used. */
  private Expr withOwnTexts(Expr value, Pos pos) {
    if (in.specializer.deferred(value.type()).isPresent()
        || !value.type().contains(this::hasOwnText)) {
      return value;
    }
    return in.conversions.byCase(
        value,
        each -> {
          if (hasOwnText(each.type())) {
            return ownText(each, pos);
          }
          if (!(each.type() instanceof Type.Struct record) || isString(record)) {
            return each;
          }
          Temporaries steps = in.temporaries(pos);
          Expr held = steps.stable("shown", each, List.of());
          List<Expr> components = new ArrayList<>();
          for (Type part : record.parts()) {
            components.add(
                withOwnTexts(Expr.apply(new Op.Field(components.size()), part, pos, held), pos));
          }
          return Instantiation.typesOf(components).contains(Type.Open.INVALID)
              ? Expr.INVALID
              : steps.then(Operations.struct(record, components, pos));
        },
        pos);
  }

  private boolean hasOwnText(Type type) {
    return !(type instanceof Type.Union
        || type.isSingleValue()
        || isString(type)
        || hasStandardText(type));
  }

  /** What the {@code toString} of the value's class gives. */
  Expr ownText(Expr value, Pos pos) {
    String className = Hierarchy.className(value.type());
    if (Specializer.isClosureName(className)
        || value.type().isView()
        || !(in.specializer.library.find(TO_STRING.in(className)) instanceof Library.Found)) {
      throw Problem.STRING.at(pos, value.type().label() + ".toString");
    }
    return in.operations.of(new Op.Dispatch(TO_STRING, List.of()), Type.Open.STRING, pos, value);
  }

  boolean hasStandardText(Type type) {
    return type instanceof Type.Primitive
        || ((type instanceof Type.Struct || type instanceof Type.Enumeration)
            && !Specializer.isClosure(type)
            && in.specializer.library.find(MethodRef.standardText(Hierarchy.className(type)))
                instanceof Library.Found);
  }

  /** The receiver, and the argument of {@code equals}, each have one case. */
  Expr call(MethodRef method, Expr.Apply call) {
    Pos pos = call.pos();
    if (method.name().equals("toString")) {
      return call.operand(0);
    }
    String text = constant(call.operand(0), method, pos);
    Expr result =
        switch (method.name()) {
          case "length" -> Expr.of(text.length());
          case "isEmpty" -> text.isEmpty() ? Expr.TRUE : Expr.FALSE;
          case "hashCode" -> Expr.of(text.hashCode());
          case "equals" ->
              text.equals(constant(call.operand(1), method, pos)) ? Expr.TRUE : Expr.FALSE;
          case "charAt" -> charAt(text, call.operand(1), pos);
          default -> throw Problem.STRING.at(pos, method.label());
        };
    return Conversions.after(
        call.operands().subList(0, method.name().equals("equals") ? 2 : 1), result, pos);
  }

  private static String constant(Expr value, MethodRef method, Pos pos) {
    if (value.type() instanceof Type.Text text) {
      return text.text();
    }
    throw Problem.STRING.at(
        pos,
        method.name()
            + (value.type() instanceof Type.Struct struct && struct.isDeferred()
                ? " on text that the host formats"
                : " on text that + has joined"));
  }

  private Expr charAt(String text, Expr given, Pos pos) {
    Temporaries steps = in.temporaries(pos);
    Expr index = steps.save("index", given);
    if (in.mode.checks()) {
      Expr within =
          Expr.and(
              Expr.compare(Op.Binary.GREATER_OR_EQUAL, index, Expr.of(0), pos),
              Expr.compare(Op.Binary.LESS, index, Expr.of(text.length()), pos),
              pos);
      steps.add(
          new Stmt.If(
              Expr.not(within, pos),
              Stmt.throwing(
                  StringIndexOutOfBoundsException.class,
                  pos,
                  "Index ",
                  index,
                  " out of bounds for length " + text.length())));
    }
    Type letter = Type.Primitive.CHAR;
    Expr table =
        new Expr.Apply(
            new Op.Table(
                "text_" + KernelClass.hash(Arrays.toString(text.chars().toArray())),
                List.of(text.length())),
            text.chars().<Expr>mapToObj(each -> new Expr.Const(letter, each, null)).toList(),
            new Type.Array(letter, 1),
            pos);
    return steps.then(Expr.apply(Op.Simple.LOAD, letter, pos, table, index));
  }
}
