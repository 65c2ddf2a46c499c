package dev.warpbean.processor.internal.library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Declarations;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/**
 * The bytes of exports. What the release's own exports compute is tested in the module {@code it}.
 */
class ExportFormatTest {
  private static final Path FORMAT_1 = Path.of("src/test/resources/exports-1");

  /** Only passes make these. */
  private static final Set<Object> NEVER_STORED =
      Set.of(
          Op.Exact.class,
          Op.Broadcast.class,
          Op.Box.class,
          Op.Variant.class,
          Op.Guard.class,
          Op.Get.class,
          Op.Put.class,
          Op.Reserve.class,
          Op.Placed.class,
          Op.Refused.class,
          Op.Identified.class,
          Op.Tiled.class,
          Type.Tile.class,
          Type.Reference.class);

  private static Map<MethodRef, Function> read(byte[] bytes) throws IOException {
    JavacTask javac =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler().getTask(null, null, null, null, null, null);
    Declarations declarations = new Declarations(javac.getElements(), javac.getTypes());
    return ExportReader.read(
        new ByteArrayInputStream(bytes), new Builtins(declarations), declarations);
  }

  private static Map<MethodRef, Function> released() throws IOException {
    Map<MethodRef, Function> functions = new HashMap<>();
    for (String name : List.of("Lib.gpu", "Lib$Vec.gpu", "Lib$Sign.gpu")) {
      functions.putAll(read(Files.readAllBytes(FORMAT_1.resolve(name))));
    }
    return functions;
  }

  private static String text(byte[] export) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(export))) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  private static void addKinds(Object node, Set<Class<?>> kinds)
      throws ReflectiveOperationException {
    if (node instanceof Iterable<?> items) {
      for (Object item : items) {
        addKinds(item, kinds);
      }
    } else if (node != null) {
      kinds.add(node.getClass());
      for (RecordComponent part :
          node instanceof Record ? node.getClass().getRecordComponents() : new RecordComponent[0]) {
        addKinds(part.getAccessor().invoke(node), kinds);
      }
    }
  }

  @Test
  void everyKindOfNodeComesBackAsItWasWritten() throws Exception {
    Map<MethodRef, Function> functions = released();
    MethodRef ref = new MethodRef("lib.Lib", "bound", "()");
    Pos pos = new Pos("Lib.java", 1);
    Op bound = Op.Intrinsic.of(ref, "f()", "g()", List.of("f.h"), Op.Effect.READ, 0).ofUser();
    functions.put(
        ref,
        new Function(
            ref,
            List.of(),
            new Type.Foreign("lib.Acc", "float", List.of("acc.h")),
            Stream.of(
                    bound,
                    new Op.Static(ref, List.of(2)),
                    new Op.New(
                        ref,
                        List.of(Type.Union.of(List.of(Type.Null.NULL, new Type.Text("x", false))))),
                    new Op.Member("lib.Lib", "x"),
                    new Op.SetMember("lib.Lib", "y"),
                    new Op.InstanceOf("lib.Lib"),
                    new Op.Downcast("lib.Acc"),
                    new Op.Clone("copy", 4),
                    new Op.Deferred(
                        Op.Step.STATIC, "java.lang.Long", "toString", "(J)Ljava/lang/String;", 1),
                    new Op.SizedArray("cells", "site", -1),
                    new Op.ClassInfo(
                        List.of("lib.Lib"),
                        List.of(new Type.Field("x", Type.Open.STRING)),
                        List.of("x")),
                    Op.OnReferences.SAME)
                .map(op -> Stmt.of(op, pos))
                .toList(),
            pos,
            new Mode(false, Mode.Arithmetic.FAST),
            true));

    assertThat(read(ExportWriter.write(functions))).isEqualTo(functions);
    Set<Class<?>> kinds = new HashSet<>();
    addKinds(functions.values(), kinds);
    for (Class<?> family :
        List.of(Stmt.class, Expr.class, Op.class, Op.Symbolic.class, Op.Piece.class, Type.class)) {
      assertThat(family.getPermittedSubclasses())
          .filteredOn(kind -> !NEVER_STORED.contains(kind) && !kind.isInterface())
          .isSubsetOf(kinds);
    }
  }

  @Test
  void ourCppIsNotTakenFromFormat1AndIsNotStoredNow() throws IOException {
    assertThat(text(Files.readAllBytes(FORMAT_1.resolve("Lib.gpu"))))
        .contains("wb::warp_reduce", "wb::add_exact_fits", "wb::ChildLaunch", "is_valid");
    assertThat(text(ExportWriter.write(released())))
        .contains("dev.warpbean.device.Warp", "addExact")
        .doesNotContain("wb::", "is_valid", ".cuh", "integer overflow");
  }
}
