package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Joins;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.UnknownNodeException;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.List;
import java.util.stream.IntStream;

/** Specialises one operation, whose operands have their concrete types. */
final class Operations {
  private final Instantiation in;

  Operations(Instantiation in) {
    this.in = in;
  }

  /** One that the specialiser itself has written. */
  Expr of(Op op, Type type, Pos pos, Expr... operands) {
    return of(Expr.apply(op, type, pos, operands), Instantiation.typesOf(List.of(operands)));
  }

  /** {@code declared} are the types that the front end knew its operands by. */
  Expr of(Expr.Apply apply, List<Type> declared) {
    Op op = apply.op();
    Pos pos = apply.pos();
    // A lambda of a collective gives nothing until the collective has said what it passes in.
    if (op != Op.OnReferences.CONVERT
        && apply.operands().stream()
            .anyMatch(
                operand ->
                    operand.type().equals(Type.Union.NEVER) && !BoundCalls.isCallback(operand))) {
      return unreached(apply);
    } else if (op instanceof Op.Call || op instanceof Op.Dispatch || op instanceof Op.Spawn) {
      return new CallResolver(in).resolve(apply);
    } else if (op instanceof Op.Refused refused) {
      throw refused.refusal();
    } else if (op instanceof Op.Deferred deferred) {
      return new Snapshots(in, pos).deferred(deferred, apply.operands());
    } else if (op instanceof Op.Identified identified) {
      return new TypeTests(in).identified(apply.operand(0), identified.constant(), pos);
    } else if (op == Op.Simple.ASSERTS_ENABLED && !in.mode.checks()) {
      return Expr.FALSE;
    } else if (op instanceof Op.HostCall call) {
      return new HostCallExpander(in, call, pos).expand(apply.operands());
    } else if (op instanceof Op.Intrinsic intrinsic) {
      return new BoundCalls(in).of(intrinsic, apply, declared);
    } else if (op instanceof Op.Builtin ofTile) {
      return new TileCalls(in, ofTile.method(), apply.pos()).of(apply.operands());
    } else if (op instanceof Op.OnReferences operation) {
      return onReferences(operation, apply);
    } else if (op instanceof Op.Field field) {
      return new ObjectOperations(in)
          .component(apply, (Type.Struct) declared.get(0), field.index());
    } else if (op instanceof Op.New || op instanceof Op.Member || op instanceof Op.SetMember) {
      return new ObjectOperations(in).of(apply);
    } else if (op instanceof Op.InstanceOf test) {
      return new TypeTests(in).instanceOf(apply.operand(0), test.className(), pos);
    } else if (op instanceof Op.Downcast cast) {
      return new TypeTests(in).cast(apply.operand(0), cast.className(), pos);
    } else if (op instanceof Op.LocalArray
        || op instanceof Op.Table
        || op instanceof Op.SharedArray
        || op instanceof Op.SizedArray) {
      return new ArrayOperations(in).creation(apply);
    } else if (op instanceof Op.Clone
        || op == Op.Simple.LOAD
        || op == Op.Simple.STORE
        || op == Op.Simple.LENGTH) {
      return new ArrayOperations(in).access(apply);
    } else if (op == Op.Simple.NEW_STRUCT) {
      return struct((Type.Struct) apply.type(), apply.operands(), pos);
    } else if (op == Op.Simple.CAST) {
      return in.conversions.primitive(apply.operand(0), apply.type(), pos);
    } else if (op instanceof Op.Unary || op instanceof Op.Binary) {
      // An export of format 1 unboxes without saying so.
      return apply.withOperands(
          IntStream.range(0, declared.size())
              .mapToObj(i -> in.conversions.convert(apply.operand(i), declared.get(i), pos))
              .toList());
    } else if (op == Op.Simple.OPTIONAL) {
      return apply.withType(Joins.of(Type.Null.NULL, apply.operand(0).type()));
    } else if (op instanceof Op.Static
        || op == Op.Simple.DYNAMIC_SHARED
        || op == Op.Simple.ASSERTS_ENABLED) {
      return apply;
    }
    throw new UnknownNodeException(op);
  }

  /** One of its operands never gives a value. */
  static Expr unreached(Expr.Apply apply) {
    int last = Instantiation.typesOf(apply.operands()).indexOf(Type.Union.NEVER);
    return Conversions.after(
        apply.operands().subList(0, last + 1).stream().map(Operations::withoutCallback).toList(),
        Expr.zero(Instantiation.withNoValue(apply.type())),
        apply.pos());
  }

  private Expr onReferences(Op.OnReferences op, Expr.Apply apply) {
    Expr first = apply.operand(0);
    Pos pos = apply.pos();
    return switch (op) {
      case NON_NULL ->
          apply.type() instanceof Type.Primitive
              ? in.conversions.convert(first, apply.type(), pos)
              : in.conversions.nonNull(first, pos);
      case ERASED_CAST -> new TypeTests(in).asDeclared(first, apply.type(), pos);
      case SAME -> new TypeTests(in).same(apply);
      case CLASS_OF -> new TypeTests(in).classOf(apply);
      case EQUALS -> new ValueMethods(in).nullSafeEquals(apply);
      case HASH -> new ValueMethods(in).nullSafeHash(apply);
      case ARRAY_KIND, ARRAY_LIKE -> new ArrayOperations(in).access(apply);
      case CONCAT -> new Strings(in).joined(apply.operands(), pos);
      case CONVERT -> in.conversions.convert(first, apply.type(), pos);
    };
  }

  static Expr struct(Type.Struct declared, List<Expr> fields, Pos pos) {
    Type type = declared.withParts(Instantiation.typesOf(fields));
    int[] parts = {0};
    if (type.contains(part -> ++parts[0] > TypeMapper.MOST_COMPONENTS + 1)) {
      throw Problem.TOO_COMPLEX.at(
          pos, "The size of this value", TypeMapper.MOST_COMPONENTS + " components");
    }
    return new Expr.Apply(Op.Simple.NEW_STRUCT, fields, type, pos);
  }

  private static Expr withoutCallback(Expr operand) {
    return BoundCalls.isCallback(operand) ? ((Expr.Apply) operand).operand(0) : operand;
  }
}
