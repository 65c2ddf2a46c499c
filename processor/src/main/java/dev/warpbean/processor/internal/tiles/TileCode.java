package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;

/** Makes calls of the tiles' headers. Each polls by itself wherever it waits for other threads. */
final class TileCode {
  private static final String THREADS = "tile_threads";
  private static final String OWN = "wb::TileThread::of($thread).";

  private TileCode() {}

  /** One that touches no array. */
  static Expr waiting(String code, String header, Type result, Pos pos, List<Expr> operands) {
    return call(code, header, Op.Effect.NONE, result, pos, operands);
  }

  static Expr reading(String code, String header, Type result, Pos pos, List<Expr> operands) {
    return call(code, header, Op.Effect.READ, result, pos, operands);
  }

  static Expr storing(String code, String header, Pos pos, List<Expr> operands) {
    return call(code, header, Op.Effect.WRITE, Type.Primitive.VOID, pos, operands);
  }

  static Stmt.Evaluate beforeStore(Pos pos) {
    return statement(OWN + "before_store()", pos);
  }

  static Stmt.Evaluate afterStore(Pos pos) {
    return statement(OWN + "after_store()", pos);
  }

  static Stmt.Evaluate statement(String code, Pos pos) {
    return new Stmt.Evaluate(storing(code, THREADS, pos, List.of()), pos);
  }

  /** A member of the thread's {@code wb::TileThread}. */
  static Expr own(String member, Type type, Pos pos) {
    return waiting(OWN + member, THREADS, type, pos, List.of());
  }

  private static Expr call(
      String code, String header, Op.Effect effect, Type result, Pos pos, List<Expr> operands) {
    Op op =
        Op.Intrinsic.generated(code, "warpbean/" + header + ".cuh", effect)
            .with(List.of(Trait.USES_THREAD, Trait.USES_TILE_THREAD));
    return new Expr.Apply(op, operands, result, pos);
  }
}
