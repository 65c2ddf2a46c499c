package dev.warpbean.processor.internal.tiles;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Meaning;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.storage.ArrayFlow;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/** Writes the workers' and the loaders' copies of one kernel's functions. */
final class Lowering {
  private final TileFlow flow;
  private final ArrayFlow arrays;
  private final StepCode code;
  private final IntSupplier ids;

  /** The program's, which the copies are added to. */
  private final Map<MethodRef, Function> functions;

  /** Whether the kernel's body itself assigns elements of its arrays. */
  boolean assignsElements;

  Lowering(
      TileFlow flow,
      ArrayFlow arrays,
      StepCode code,
      IntSupplier ids,
      Map<MethodRef, Function> functions) {
    this.functions = functions;
    this.flow = flow;
    this.arrays = arrays;
    this.code = code;
    this.ids = ids;
  }

  /** The new entry, which gives each thread its role. */
  Function entry(Layouts layouts) {
    Function kernel = flow.kernel.function;
    Pos pos = kernel.pos();
    Stmt work = callOfKernel(false);
    if (layouts.sites.isEmpty()) {
      return kernel.withBody(List.of(work));
    }
    String workers = "<" + layouts.workers + ">";
    return kernel.withBody(
        List.of(
            new Stmt.If(
                TileCode.own("is_loader()", Type.Primitive.BOOLEAN, pos),
                List.of(
                    TileCode.statement("wb::start_loading" + workers + "($thread)", pos),
                    callOfKernel(true),
                    TileCode.statement("$thread.finish_copies()", pos)),
                List.of(TileCode.statement("wb::start_working" + workers + "()", pos), work),
                pos)));
  }

  private Stmt callOfKernel(boolean inLoader) {
    Function kernel = flow.kernel.function;
    List<Expr> arguments =
        kernel.parameters().stream().<Expr>map(Function.Parameter::read).toList();
    Op call = new Op.Call(new Copy(flow.kernel, inLoader).write(), List.of());
    return new Stmt.Evaluate(
        new Expr.Apply(call, arguments, Type.Primitive.VOID, kernel.pos()), kernel.pos());
  }

  private static Type laidOut(Type type, List<TileValue> tiles) {
    return tiles.isEmpty() ? type : laidOut(type, tiles.iterator());
  }

  private static Type laidOut(Type type, Iterator<TileValue> tiles) {
    if (type instanceof Type.Tile tile) {
      return tiles.next().root().arrangement().type(tile.element());
    }
    List<Type> parts = new ArrayList<>();
    type.parts().forEach(part -> parts.add(laidOut(part, tiles)));
    return type instanceof Type.Struct struct
        ? struct.withParts(parts)
        : type instanceof Type.Union ? new Type.Union(List.copyOf(parts)) : type;
  }

  private final class Copy extends Rewriter {
    private final Activation in;
    private final boolean inLoader;

    Copy(Activation in, boolean inLoader) {
      this.in = in;
      this.inLoader = inLoader;
    }

    MethodRef write() {
      Function old = in.function;
      List<Function.Parameter> parameters =
          old.parameters().stream()
              .map(
                  each ->
                      new Function.Parameter(
                          each.variable(), laidOut(each.type(), in.tilesOf(each.read()))))
              .toList();
      List<Stmt> body = body(old.body());
      MethodRef ref = old.ref().variant("t" + ids.getAsInt());
      functions.put(
          ref,
          new Function(
              ref,
              parameters,
              laidOut(old.result(), in.tilesOfResult()),
              body,
              old.pos(),
              old.mode(),
              false));
      return ref;
    }

    @Override
    public Stmt stmt(Stmt old) {
      Stmt stmt = super.stmt(old);
      if (stmt instanceof Stmt.Declare declare) {
        Type type = laidOut(declare.type(), in.tilesOf(declare.variable(), declare.type()));
        return new Stmt.Declare(declare.variable(), type, declare.value(), declare.pos());
      }
      // An operation on tiles is unrolled already.
      return stmt instanceof Stmt.Loop loop && loop.unroll() == Stmt.Loop.NO_HINT && hasTiles(old)
          ? loop.unrolled(1)
          : stmt;
    }

    private boolean hasTiles(Stmt loop) {
      return Nodes.in(List.of(loop)).applications().stream()
          .anyMatch(apply -> apply.op() instanceof Op.Tiled || !in.tilesOf(apply).isEmpty());
    }

    @Override
    public Expr expr(Expr old) {
      Expr expr = super.expr(old);
      Type type = laidOut(old.type(), in.tilesOf(old));
      if (expr instanceof Expr.Read read) {
        return new Expr.Read(read.variable(), type);
      } else if (expr instanceof Expr.Conditional choice) {
        return new Expr.Conditional(
            choice.condition(), choice.whenTrue(), choice.whenFalse(), type, choice.pos());
      } else if (expr instanceof Expr.Apply apply) {
        return lowered((Expr.Apply) old, apply.withType(type));
      }
      return expr instanceof Expr.Const && !type.equals(expr.type()) ? Expr.zero(type) : expr;
    }

    private Expr lowered(Expr.Apply old, Expr.Apply apply) {
      Op op = old.op();
      Pos pos = old.pos();
      Activation callee = in.callees.get(old);
      if (callee != null) {
        MethodRef copy = new Copy(callee, inLoader).write();
        return apply.withOp(
            op instanceof Op.Callback callback
                ? new Op.Callback(copy, callback.parameters())
                : new Op.Call(copy, List.of()));
      } else if (op instanceof Op.Tiled) {
        return code.of(requireNonNull(in.steps.get(old)), apply, inLoader);
      } else if (op instanceof Op.Intrinsic index
          && index.meaning() == Meaning.BLOCK_INDEX
          && index.axis() < 2) {
        return TileCode.own(index.axis() == 0 ? "block_x" : "block_y", old.type(), pos);
      }
      boolean assigns =
          (op == Op.Simple.STORE || op instanceof Op.Put)
              && arrays.comesFromEntry(in.function.ref(), old.operand(0), in.way);
      if (!assigns && !old.has(Trait.PRINTS)) {
        return apply;
      }
      Temporaries before = new Temporaries(ids, pos);
      Stmt once = new Stmt.Evaluate(apply.withOperands(before.stable(apply.operands())), pos);
      if (assigns) {
        // Every thread stores the same value, once all have read the old one.
        assignsElements = true;
        List.of(TileCode.beforeStore(pos), once, TileCode.afterStore(pos)).forEach(before::add);
      } else {
        before.add(new Stmt.If(TileCode.own("is_first()", Type.Primitive.BOOLEAN, pos), once));
      }
      return before.then(Expr.zero(Type.Primitive.VOID));
    }
  }
}
