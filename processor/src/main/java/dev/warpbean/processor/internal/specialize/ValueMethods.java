package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ImplicitMembers;
import dev.warpbean.processor.internal.library.Library;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The instance methods that the JDK gives to boxes, enums, strings, records and objects. */
final class ValueMethods {
  private static final MethodRef EQUALS =
      new MethodRef("java.lang.Object", "equals", "(Ljava/lang/Object;)");
  private static final MethodRef HASH_CODE = new MethodRef("java.lang.Object", "hashCode", "()");
  private static final Map<String, String> FUNCTIONS =
      Map.of(
          "compareTo",
          "wb::compare($0, $1)",
          "equals",
          "wb::same_value($0, $1)",
          "hashCode",
          "wb::hash_code($0)",
          "isNaN",
          "wb::is_nan($0)",
          "isInfinite",
          "wb::is_infinite($0)");

  private final Instantiation in;

  ValueMethods(Instantiation in) {
    this.in = in;
  }

  /** Empty if the class has code of its own for it. The receiver has one case. */
  Optional<Expr> find(MethodRef method, Expr.Apply call) {
    Type receiver = call.operand(0).type();
    Pos pos = call.pos();
    Strings strings = new Strings(in);
    if (method.equals(EQUALS.in(method.owner()))) {
      return keepsEquals(receiver)
          ? Optional.of(in.conversions.byOperand(call, 1, this::equalCases))
          : Optional.empty();
    } else if (Strings.isString(receiver)) {
      return Optional.of(strings.call(method, call));
    } else if (receiver.isClassObject()) {
      throw Problem.JDK_METHOD.at(pos, "Class." + method.name());
    } else if (method.equals(Strings.TO_STRING.in(method.owner()))
        && strings.hasStandardText(receiver)) {
      return Optional.of(strings.joined(call.operands(), pos));
    } else if (method.equals(HASH_CODE.in(method.owner())) && usesIdentity(receiver, method)) {
      throw Problem.IDENTITY.at(
          pos, "hashCode()", Specializer.isClosure(receiver) ? "a lambda" : receiver.label());
    } else if (!method.owner().startsWith("java.lang.")) {
      return Optional.empty();
    }
    Expr.Apply unboxed =
        method.name().equals("compareTo")
                && (receiver instanceof Type.Primitive || receiver instanceof Type.Enumeration)
            ? call.withOperand(1, in.conversions.convert(call.operand(1), receiver, pos))
            : call;
    return receiver instanceof Type.Primitive
        ? ofBox(method, unboxed)
        : receiver instanceof Type.Enumeration ? ofEnum(method, unboxed) : Optional.empty();
  }

  Expr nullSafeEquals(Expr.Apply apply) {
    return in.conversions.byOperand(
        apply,
        0,
        one -> {
          Pos pos = one.pos();
          if (one.operand(0).type() == Type.Null.NULL) {
            return new TypeTests(in).isNull(one.operand(1), pos);
          } else if (!(one.operand(0).type() instanceof Type.Reference)) {
            return dispatch(EQUALS, one);
          }
          Temporaries steps = in.temporaries(pos);
          Expr.Apply stable = one.withOperands(steps.stable(one.operands()));
          Expr equal = dispatch(EQUALS, stable);
          return equal.type().equals(Type.Open.INVALID)
              ? equal
              : steps.then(
                  new Expr.Conditional(
                      new TypeTests(in).same(stable),
                      Expr.TRUE,
                      equal,
                      Type.Primitive.BOOLEAN,
                      pos));
        });
  }

  Expr nullSafeHash(Expr.Apply apply) {
    return in.conversions.byOperand(
        apply,
        0,
        one -> one.operand(0).type() == Type.Null.NULL ? Expr.of(0) : dispatch(HASH_CODE, one));
  }

  private Expr dispatch(MethodRef method, Expr.Apply call) {
    return new CallResolver(in).resolve(call.withOp(new Op.Dispatch(method, List.of())));
  }

  private boolean usesIdentity(Type receiver, MethodRef method) {
    return receiver instanceof Type.Enumeration
        || receiver instanceof Type.Array
        || Specializer.isClosure(receiver)
        || lookup(receiver, method) == Library.Absent.OF_OBJECT;
  }

  /**
   * A record's implicit {@code equals} takes the record; one that is written out takes an Object.
   */
  private boolean keepsEquals(Type receiver) {
    return receiver instanceof Type.Primitive
        || Strings.isString(receiver)
        || receiver.isClassObject()
        || usesIdentity(receiver, EQUALS)
        || (lookup(receiver, EQUALS) instanceof Library.Found found
            && found.function().parameters().get(1).type() instanceof Type.Struct);
  }

  private Library.Lookup lookup(Type receiver, MethodRef method) {
    return in.specializer.library.find(method.in(Hierarchy.className(receiver)));
  }

  private Expr equalCases(Expr.Apply call) {
    Type receiver = call.operand(0).type();
    if (receiver.isClassObject()
        || usesIdentity(receiver, EQUALS)
        || !Hierarchy.className(receiver).equals(Hierarchy.className(call.operand(1).type()))) {
      return new TypeTests(in).sameCases(call);
    } else if (Strings.isString(receiver)) {
      return new Strings(in).call(EQUALS, call);
    } else if (receiver instanceof Type.Struct record) {
      // Made anew, since the one in an export of format 1 knows nothing of null.
      Function implicit = ((Library.Found) lookup(receiver, EQUALS)).function();
      return new CallResolver(in)
          .call(ImplicitMembers.find(implicit.ref(), record, implicit.pos()).orElseThrow(), call);
    }
    return ofBox(EQUALS, call).orElseThrow();
  }

  private static Optional<Expr> ofBox(MethodRef method, Expr.Apply call) {
    if (method.name().endsWith("Value")) {
      return Optional.of(Expr.convert(call.operand(0), call.type(), call.pos()));
    }
    return Optional.ofNullable(FUNCTIONS.get(method.name()))
        .map(code -> call.withOp(Op.Intrinsic.pure(method, code, List.of("warpbean/bits.cuh"))));
  }

  private Optional<Expr> ofEnum(MethodRef method, Expr.Apply call) {
    List<Expr> ordinals =
        call.operands().stream()
            .map(operand -> Expr.convert(operand, Type.Primitive.INT, call.pos()))
            .toList();
    return switch (method.name()) {
      case "name" -> Optional.of(name(call));
      case "ordinal" -> Optional.of(ordinals.get(0));
      case "compareTo" ->
          Optional.of(new Expr.Apply(Op.Binary.SUBTRACT, ordinals, Type.Primitive.INT, call.pos()));
      default -> Optional.empty();
    };
  }

  private Expr name(Expr.Apply call) {
    Pos pos = call.pos();
    Type.Enumeration type = (Type.Enumeration) call.operand(0).type();
    Function.Parameter self = new Function.Parameter(in.newVar("self"), type);
    List<Stmt.Case> cases =
        IntStream.range(0, type.constants().size())
            .mapToObj(
                i ->
                    new Stmt.Case(
                        List.of(new Expr.Const(type, i, null)),
                        List.of(new Stmt.Return(Expr.text(type.constants().get(i)), pos))))
            .toList();
    return new CallResolver(in)
        .call(
            new Function(
                new MethodRef(type.name(), "name", "()"),
                List.of(self),
                Type.Open.STRING,
                List.of(new Stmt.Switch(in.newVar("switch"), self.read(), cases, pos)),
                pos),
            call);
  }
}
