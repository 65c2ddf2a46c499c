package dev.warpbean.processor.internal.bytecode;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Instructions that run one after another, and then the statements that they have become. */
final class BasicBlock {
  /** The index of its first instruction, and the one after its last. */
  final int first;

  int end;

  /** With a test, the way if it holds and the other; for a switch, each key's and the default. */
  List<BasicBlock> next = List.of();

  List<Stmt> statements = new ArrayList<>();

  /** A condition, or a switch's int. */
  @Nullable Expr test;

  List<Integer> keys = List.of();
  Pos pos;

  /** Whether every way from here ends in a {@code throw}. */
  boolean cold;

  BasicBlock(int first, int end, Pos pos) {
    this.first = first;
    this.end = end;
    this.pos = pos;
  }

  boolean branches() {
    return test != null && test.type() == Type.Primitive.BOOLEAN;
  }

  /** It leaves as {@code other} did. */
  void endAs(BasicBlock other) {
    next = other.next;
    test = other.test;
    keys = other.keys;
    pos = other.pos;
    end = Math.max(end, other.end);
  }
}
