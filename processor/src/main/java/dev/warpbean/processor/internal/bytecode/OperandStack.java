package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP2_X2;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The JVM's stack within one block, as expressions that are not yet evaluated. Before a statement
 * can get ahead of them they go into temporaries, most of which {@link Inlining} takes out again.
 */
final class OperandStack {
  /** Has the index of the {@code new} whose constructor has not run. */
  private static final Type UNFINISHED = new Type.Open("?unfinished", List.of());

  /** Has the name of {@code System.out} or {@code System.err}. */
  private static final Type STREAM = new Type.Open("?stream", List.of());

  private final MethodTranslation in;
  private final BasicBlock block;
  private final List<Expr> values;

  OperandStack(MethodTranslation in, BasicBlock block, List<Expr> start) {
    this.in = in;
    this.block = block;
    this.values = new ArrayList<>(start);
  }

  static Expr unfinished(int index) {
    return new Expr.Const(UNFINISHED, index, null);
  }

  static Expr stream(String name) {
    return new Expr.Const(STREAM, 0, name);
  }

  static boolean isUnfinished(Expr value) {
    return value.type().equals(UNFINISHED);
  }

  static boolean isStream(Expr value) {
    return value.type().equals(STREAM);
  }

  /** Those two kinds may only be called, and anything else that is done with one is refused. */
  static Expr plain(Expr value, Pos pos) {
    return isUnfinished(value) || isStream(value)
        ? MethodTranslation.refused(
            Problem.UNSUPPORTED.at(
                pos,
                isStream(value)
                    ? "This use of a print stream"
                    : "Keeping an object that is not yet constructed"),
            List.of(),
            Type.Open.OBJECT)
        : value;
  }

  /** Something with no value becomes a statement. */
  void push(Expr value) {
    if (value.type() == Type.Primitive.VOID) {
      drop(value);
    } else {
      values.add(Arithmetic.widened(value, block.pos));
    }
  }

  Expr peek(int depth) {
    return values.get(values.size() - 1 - depth);
  }

  Expr pop() {
    return plain(popAny(), block.pos);
  }

  Expr popAny() {
    return values.remove(values.size() - 1);
  }

  Expr pop(Type declared) {
    return Arithmetic.narrowed(pop(), declared, block.pos);
  }

  /** In the order in which they were pushed. */
  List<Expr> pop(int count) {
    List<Expr> popped = new ArrayList<>();
    while (popped.size() < count) {
      popped.add(0, pop());
    }
    return popped;
  }

  List<Expr> popArguments(String method) {
    List<String> parameters = Descriptors.parameters(method);
    List<Expr> given = pop(parameters.size());
    return IntStream.range(0, given.size())
        .mapToObj(
            i ->
                Arithmetic.narrowed(
                    given.get(i), ClassTypes.declared(parameters.get(i)), block.pos))
        .toList();
  }

  /** Puts the object in place of each copy of what {@code new} has pushed. */
  void finish(Expr unfinished, Expr object) {
    if (values.indexOf(unfinished) == values.size() - 1 && !values.isEmpty()) {
      values.set(values.size() - 1, object);
    } else {
      settle();
      Collections.replaceAll(values, unfinished, saved(object));
    }
  }

  void drop(Expr value) {
    if (!(value instanceof Expr.Const || value instanceof Expr.Read)) {
      emit(new Stmt.Evaluate(value, block.pos));
    }
  }

  void emit(Stmt statement) {
    settle();
    if (statement instanceof Stmt.Assign assign) {
      saveThose(
          value -> value instanceof Expr.Read read && read.variable().equals(assign.variable()));
    }
    block.statements.add(statement);
  }

  /** Evaluates all that is waiting, so that each value can be used twice, or out of order. */
  void settle() {
    saveThose(
        value ->
            !(value instanceof Expr.Const
                || value instanceof Expr.Read
                || value instanceof Expr.Lambda));
  }

  /** What the next blocks start with. */
  List<Expr> left() {
    settle();
    saveThose(value -> value instanceof Expr.Read read && !in.steady.contains(read.variable()));
    return values;
  }

  /** Any instruction from {@code pop} to {@code swap}. */
  void shuffle(int opcode) {
    if (opcode == POP || opcode == POP2) {
      if (opcode == POP2) {
        settle();
      }
      take(opcode == POP ? 1 : 2).forEach(this::drop);
      return;
    }
    settle();
    List<Expr> top = take(opcode >= DUP2 && opcode <= DUP2_X2 ? 2 : 1);
    List<Expr> under = take(opcode == SWAP ? 1 : (opcode - DUP) % 3);
    values.addAll(top);
    values.addAll(under);
    values.addAll(opcode == SWAP ? List.of() : top);
  }

  private List<Expr> take(int words) {
    List<Expr> taken = new ArrayList<>();
    for (int left = words; left > 0; ) {
      taken.add(0, popAny());
      left -=
          taken.get(0).type() instanceof Type.Primitive type && type.bytes() == Long.BYTES ? 2 : 1;
    }
    return taken;
  }

  private void saveThose(Predicate<Expr> which) {
    values.replaceAll(value -> which.test(value) ? saved(value) : value);
  }

  private Expr saved(Expr value) {
    Expr.Read temporary = in.newTemporary(value.type());
    block.statements.add(
        new Stmt.Assign(
            temporary.variable(),
            value,
            value instanceof Expr.Apply apply ? apply.pos() : block.pos));
    return temporary;
  }
}
