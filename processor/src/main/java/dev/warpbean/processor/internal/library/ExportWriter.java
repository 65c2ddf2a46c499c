package dev.warpbean.processor.internal.library;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.UnknownNodeException;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.model.Declarations;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the front end's IR of a class's exported functions, as {@link ExportReader} reads it. */
public final class ExportWriter {
  private final DataOutputStream out;

  private ExportWriter(DataOutputStream out) {
    this.out = out;
  }

  /** Each function with the name that it is found under, which may be that of one it overrides. */
  public static byte[] write(Map<MethodRef, Function> functions) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(bytes))) {
      out.writeInt(ExportFormat.VERSION);
      ExportWriter writer = new ExportWriter(out);
      writer.value(List.copyOf(functions.keySet()));
      writer.value(List.copyOf(functions.values()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private void value(@Nullable Object value) throws IOException {
    if (value == null) {
      out.writeByte(ExportFormat.NULL);
    } else if (value instanceof String text) {
      out.writeByte(ExportFormat.TEXT);
      out.writeUTF(text);
    } else if (value instanceof Integer number) {
      out.writeByte(ExportFormat.INT);
      out.writeInt(number);
    } else if (value instanceof Long number) {
      out.writeByte(ExportFormat.LONG);
      out.writeLong(number);
    } else if (value instanceof Boolean flag) {
      out.writeByte(ExportFormat.BOOLEAN);
      out.writeBoolean(flag);
    } else if (value instanceof List<?> items) {
      out.writeByte(ExportFormat.LIST);
      out.writeInt(items.size());
      for (Object item : items) {
        value(item);
      }
    } else if (value instanceof Enum<?> constant) {
      StoredConstants.Name name = StoredConstants.nameOf(constant);
      out.writeByte(ExportFormat.CONSTANT);
      out.writeUTF(name.group());
      out.writeUTF(name.member());
    } else if (value instanceof Stmt stmt) {
      statement(stmt);
    } else if (value instanceof Expr expr) {
      expression(expr);
    } else if (value instanceof Op op) {
      operation(op);
    } else if (value instanceof Type type) {
      type(type);
    } else {
      part(value);
    }
  }

  private void statement(Stmt stmt) throws IOException {
    if (stmt instanceof Stmt.Declare it) {
      node("Stmt$Declare", it.variable(), it.type(), it.value());
    } else if (stmt instanceof Stmt.Assign it) {
      node("Stmt$Assign", it.variable(), it.value());
    } else if (stmt instanceof Stmt.Evaluate it) {
      node("Stmt$Evaluate", it.value());
    } else if (stmt instanceof Stmt.If it) {
      node("Stmt$If", it.condition(), it.whenTrue(), it.whenFalse());
    } else if (stmt instanceof Stmt.Loop it) {
      node(
          "Stmt$Loop",
          it.label(),
          it.condition(),
          it.testFirst(),
          it.body(),
          it.update(),
          it.unroll());
    } else if (stmt instanceof Stmt.Switch it) {
      node("Stmt$Switch", it.label(), it.selector(), it.cases());
    } else if (stmt instanceof Stmt.Block it) {
      node("Stmt$Block", it.label(), it.body());
    } else if (stmt instanceof Stmt.Break it) {
      node("Stmt$Break", it.label());
    } else if (stmt instanceof Stmt.Continue it) {
      node("Stmt$Continue", it.label());
    } else if (stmt instanceof Stmt.Return it) {
      node("Stmt$Return", it.value());
    } else {
      throw new UnknownNodeException(stmt);
    }
    value(stmt.pos());
  }

  private void expression(Expr expr) throws IOException {
    if (expr instanceof Expr.Const it) {
      node("Expr$Const", it.type(), it.bits(), it.name());
    } else if (expr instanceof Expr.Read it) {
      node("Expr$Read", it.variable(), it.type());
    } else if (expr instanceof Expr.Apply it) {
      node("Expr$Apply", it.op(), it.operands(), it.type(), it.pos(), it.checked());
    } else if (expr instanceof Expr.Conditional it) {
      node("Expr$Conditional", it.condition(), it.whenTrue(), it.whenFalse(), it.type(), it.pos());
    } else if (expr instanceof Expr.Sequence it) {
      node("Expr$Sequence", it.before(), it.value());
    } else if (expr instanceof Expr.Lambda it) {
      node("Expr$Lambda", it.body(), it.captures(), it.type());
    } else {
      throw new UnknownNodeException(expr);
    }
  }

  private void operation(Op op) throws IOException {
    if (op instanceof Op.Field it) {
      node("Op$Field", it.index());
    } else if (op instanceof Op.Call it) {
      node("Op$Call", it.target(), it.signature());
    } else if (op instanceof Op.Dispatch it) {
      node("Op$Dispatch", it.method(), it.signature());
    } else if (op instanceof Op.Callback it) {
      node("Op$Callback", it.method(), it.parameters());
    } else if (op instanceof Op.Builtin it) {
      node("Op$Builtin", it.method());
    } else if (op instanceof Op.Intrinsic it) {
      node(
          "Op$Intrinsic",
          it.source(),
          it.code(),
          it.fastCode(),
          it.includes(),
          it.effect(),
          it.scratch());
    } else if (op instanceof Op.LocalArray it) {
      node("Op$LocalArray", it.name(), it.sizes());
    } else if (op instanceof Op.Table it) {
      node("Op$Table", it.name(), it.sizes());
    } else if (op instanceof Op.Static it) {
      node("Op$Static", it.field(), it.sizes());
    } else if (op instanceof Op.SharedArray it) {
      node("Op$SharedArray", it.name(), it.site(), it.sizes());
    } else if (op instanceof Op.HostCall it) {
      node("Op$Report", it.action(), it.target(), it.descriptor(), it.arguments());
    } else if (op instanceof Op.New it) {
      node("Op$New", it.constructor(), it.signature());
    } else if (op instanceof Op.Member it) {
      node("Op$Member", it.owner(), it.name());
    } else if (op instanceof Op.SetMember it) {
      node("Op$SetMember", it.owner(), it.name());
    } else if (op instanceof Op.InstanceOf it) {
      node("Op$InstanceOf", it.className());
    } else if (op instanceof Op.Downcast it) {
      node("Op$Downcast", it.className());
    } else if (op instanceof Op.Clone it) {
      node("Op$Clone", it.name(), it.most());
    } else if (op instanceof Op.SizedArray it) {
      node("Op$SizedArray", it.name(), it.site(), it.most());
    } else if (op instanceof Op.ClassInfo it) {
      node("Op$ClassInfo", it.supertypes(), it.fields(), it.changeable());
    } else if (op instanceof Op.Deferred it) {
      node("Op$Deferred", it.step(), it.owner(), it.name(), it.descriptor(), it.operands());
    } else if (op instanceof Op.Spawn it) {
      node("Op$Spawn", it.entry());
    } else {
      throw new UnknownNodeException(op);
    }
  }

  private void type(Type type) throws IOException {
    if (type instanceof Type.Struct it) {
      node("Type$Struct", it.name(), it.fields());
    } else if (type instanceof Type.Enumeration it) {
      node("Type$Enumeration", it.name(), it.constants());
    } else if (type instanceof Type.Array it) {
      node("Type$Array", it.element(), it.rank());
    } else if (type instanceof Type.Span it) {
      node("Type$Span", it.element());
    } else if (type instanceof Type.Foreign it) {
      boolean own = Declarations.isOwn(it.name());
      node("Type$Foreign", it.name(), own ? "" : it.code(), own ? List.of() : it.includes());
    } else if (type instanceof Type.Union it) {
      node("Type$Union", it.cases());
    } else if (type instanceof Type.Text it) {
      node("Type$Text", it.text(), it.isClass());
    } else if (type instanceof Type.Variable it) {
      node("Type$Variable", it.name());
    } else if (type instanceof Type.Open it) {
      node("Type$Open", it.name(), it.arguments());
    } else {
      throw new UnknownNodeException(type);
    }
  }

  private void part(Object part) throws IOException {
    if (part instanceof Function it) {
      node(
          "Function",
          it.ref(),
          it.parameters(),
          it.result(),
          it.body(),
          it.pos(),
          it.mode(),
          it.outOfLine());
    } else if (part instanceof Function.Parameter it) {
      node("Function$Parameter", it.variable(), it.type());
    } else if (part instanceof MethodRef it) {
      node("MethodRef", it.owner(), it.name(), it.descriptor());
    } else if (part instanceof Mode it) {
      node("Mode", it.checks(), it.arithmetic());
    } else if (part instanceof Pos it) {
      node("Pos", it.file(), it.line());
    } else if (part instanceof Var it) {
      node("Var", it.name(), it.id());
    } else if (part instanceof Stmt.Case it) {
      node("Stmt$Case", it.values(), it.body());
    } else if (part instanceof Type.Field it) {
      node("Type$Field", it.name(), it.type());
    } else if (part instanceof Op.Text it) {
      node("Op$Text", it.text());
    } else if (part instanceof Op.Value) {
      node("Op$Value");
    } else if (part instanceof Op.Choice it) {
      node("Op$Choice", it.texts());
    } else {
      throw new UnknownNodeException(part);
    }
  }

  private void node(String name, @Nullable Object... parts) throws IOException {
    out.writeByte(ExportFormat.NODE);
    out.writeUTF(name);
    for (Object part : parts) {
      value(part);
    }
  }
}
