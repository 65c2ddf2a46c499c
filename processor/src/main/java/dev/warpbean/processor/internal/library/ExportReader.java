package dev.warpbean.processor.internal.library;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.ir.Check;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.model.Declarations;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Makes today's IR of an export in any format so far. Java evaluates a node's parts in order. */
final class ExportReader {
  private final DataInputStream in;
  private final Builtins builtins;

  /** The file was written by a later release. */
  static final class NewerFormatException extends IOException {
    private static final long serialVersionUID = 1L;

    NewerFormatException(int version) {
      super("has format " + version + ", and this processor reads up to " + ExportFormat.VERSION);
    }
  }

  private ExportReader(DataInputStream in, Builtins builtins) {
    this.in = in;
    this.builtins = builtins;
  }

  static Map<MethodRef, Function> read(
      InputStream file, Builtins builtins, Declarations declarations) throws IOException {
    // All at once, since gzip's checksum is at the end.
    DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(new GZIPInputStream(file).readAllBytes()));
    int version = in.readInt();
    if (version > ExportFormat.VERSION) {
      throw new NewerFormatException(version);
    }
    try {
      ExportReader reader = new ExportReader(in, builtins);
      List<MethodRef> refs = reader.list(MethodRef.class);
      List<Function> bodies = reader.list(Function.class);
      Map<MethodRef, Function> functions = new HashMap<>();
      for (int i = 0; i < refs.size(); i++) {
        functions.put(
            refs.get(i),
            version == 1 ? Format1.upgrade(bodies.get(i), declarations) : bodies.get(i));
      }
      return functions;
    } catch (RuntimeException e) {
      throw new IOException(e);
    }
  }

  private @Nullable Object value() throws IOException {
    int tag = in.readByte();
    return switch (tag) {
      case ExportFormat.NULL -> null;
      case ExportFormat.TEXT -> in.readUTF();
      case ExportFormat.INT -> in.readInt();
      case ExportFormat.LONG -> in.readLong();
      case ExportFormat.BOOLEAN -> in.readBoolean();
      case ExportFormat.LIST -> items(in.readInt());
      case ExportFormat.CONSTANT ->
          StoredConstants.named(new StoredConstants.Name(in.readUTF(), in.readUTF()));
      case ExportFormat.NODE -> node(in.readUTF());
      default -> throw new IOException("there is no tag " + tag);
    };
  }

  private Object node(String name) throws IOException {
    return switch (name) {
      case "Function" ->
          new Function(
              ref(),
              list(Function.Parameter.class),
              type(),
              body(),
              pos(),
              optional(Mode.class),
              flag());
      case "Function$Parameter" -> new Function.Parameter(variable(), type());
      case "MethodRef" -> new MethodRef(text(), text(), text());
      case "Mode" -> new Mode(flag(), next(Mode.Arithmetic.class));
      case "Pos" -> new Pos(text(), number());
      case "Var" -> new Var(text(), number());

      case "Stmt$Declare" -> new Stmt.Declare(variable(), type(), optional(Expr.class), pos());
      case "Stmt$Assign" -> new Stmt.Assign(variable(), expr(), pos());
      case "Stmt$Evaluate" -> new Stmt.Evaluate(expr(), pos());
      case "Stmt$If" -> new Stmt.If(expr(), body(), body(), pos());
      case "Stmt$Loop" ->
          new Stmt.Loop(variable(), expr(), flag(), body(), body(), number(), pos());
      case "Stmt$Switch" -> new Stmt.Switch(variable(), expr(), list(Stmt.Case.class), pos());
      case "Stmt$Case" -> new Stmt.Case(list(Expr.Const.class), body());
      case "Stmt$Block" -> new Stmt.Block(optional(Var.class), body(), pos());
      case "Stmt$Break" -> new Stmt.Break(variable(), pos());
      case "Stmt$Continue" -> new Stmt.Continue(variable(), pos());
      case "Stmt$Return" -> new Stmt.Return(optional(Expr.class), pos());

      case "Expr$Const" -> new Expr.Const(type(), next(Long.class), optional(String.class));
      case "Expr$Read" -> new Expr.Read(variable(), type());
      case "Expr$Apply" ->
          new Expr.Apply(
              next(Op.class),
              list(Expr.class),
              type(),
              pos(),
              flag() ? Check.DEFERRED : Check.NONE);
      case "Expr$Conditional" -> new Expr.Conditional(expr(), expr(), expr(), type(), pos());
      case "Expr$Sequence" -> new Expr.Sequence(body(), expr());
      case "Expr$Lambda" ->
          new Expr.Lambda(next(Function.class), list(Expr.Read.class), next(Type.Open.class));

      case "Op$Field" -> new Op.Field(number());
      case "Op$Call" -> new Op.Call(ref(), list(Type.class));
      case "Op$Dispatch" -> new Op.Dispatch(ref(), list(Type.class));
      case "Op$Callback" -> new Op.Callback(ref(), list(Type.class));
      case "Op$Builtin" -> new Op.Builtin(ref());
      case "Op$Intrinsic" ->
          Op.Intrinsic.of(
                  ref(), text(), text(), list(String.class), next(Op.Effect.class), number())
              .ofUser();
      case "Op$LocalArray" -> new Op.LocalArray(text(), list(Integer.class));
      case "Op$Table" -> new Op.Table(text(), list(Integer.class));
      case "Op$Static" -> new Op.Static(ref(), list(Integer.class));
      case "Op$SharedArray" -> new Op.SharedArray(text(), text(), list(Integer.class));
      case "Op$Report" -> new Op.HostCall(next(Op.Action.class), text(), text(), arguments());
      case "Op$Text" -> new Op.Text(text());
      case "Op$Value" -> new Op.Value();
      case "Op$Choice" -> new Op.Choice(list(String.class));
      case "Op$Spawn" -> new Op.Spawn(ref());

      case "Op$New" -> new Op.New(ref(), list(Type.class));
      case "Op$Member" -> new Op.Member(text(), text());
      case "Op$SetMember" -> new Op.SetMember(text(), text());
      case "Op$InstanceOf" -> new Op.InstanceOf(text());
      case "Op$Downcast" -> new Op.Downcast(text());
      case "Op$Clone" -> new Op.Clone(text(), number());
      case "Op$SizedArray" -> new Op.SizedArray(text(), text(), number());
      case "Op$Deferred" -> new Op.Deferred(next(Op.Step.class), text(), text(), text(), number());
      case "Op$ClassInfo" ->
          new Op.ClassInfo(list(String.class), list(Type.Field.class), list(String.class));
      case "Type$Union" -> new Type.Union(list(Type.class));
      case "Type$Text" -> new Type.Text(text(), flag());
      case "Type$Struct" -> new Type.Struct(text(), list(Type.Field.class));
      case "Type$Field" -> new Type.Field(text(), type());
      case "Type$Enumeration" -> new Type.Enumeration(text(), list(String.class));
      case "Type$Array" -> new Type.Array(type(), number());
      case "Type$Span" -> new Type.Span(type());
      case "Type$Foreign" -> foreign(text(), text(), list(String.class));
      case "Type$Variable" -> new Type.Variable(text());
      case "Type$Open" -> new Type.Open(text(), list(Type.class));
      default -> throw new IOException("there is no node " + name);
    };
  }

  /** Whatever C++ was stored for one of Warpbean's own types, it gets today's. */
  private Type foreign(String name, String code, List<String> includes) throws IOException {
    return Declarations.isOwn(name)
        ? builtins.type(name).orElseThrow(() -> new IOException("there is no class " + name))
        : new Type.Foreign(name, code, includes);
  }

  private List<List<Op.Piece>> arguments() throws IOException {
    return list(Object.class).stream().map(pieces -> each(pieces, Op.Piece.class)).toList();
  }

  private List<Object> items(int count) throws IOException {
    List<Object> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      items.add(next(Object.class));
    }
    return items;
  }

  private <T> List<T> list(Class<T> kind) throws IOException {
    return each(next(Object.class), kind);
  }

  private static <T> List<T> each(Object items, Class<T> kind) {
    return ((List<?>) items).stream().map(kind::cast).toList();
  }

  private <T> @Nullable T optional(Class<T> kind) throws IOException {
    return kind.cast(value());
  }

  private <T> T next(Class<T> kind) throws IOException {
    return requireNonNull(optional(kind));
  }

  private String text() throws IOException {
    return next(String.class);
  }

  private int number() throws IOException {
    return next(Integer.class);
  }

  private boolean flag() throws IOException {
    return next(Boolean.class);
  }

  private MethodRef ref() throws IOException {
    return next(MethodRef.class);
  }

  private Var variable() throws IOException {
    return next(Var.class);
  }

  private Pos pos() throws IOException {
    return next(Pos.class);
  }

  private Type type() throws IOException {
    return next(Type.class);
  }

  private Expr expr() throws IOException {
    return next(Expr.class);
  }

  private List<Stmt> body() throws IOException {
    return list(Stmt.class);
  }
}
