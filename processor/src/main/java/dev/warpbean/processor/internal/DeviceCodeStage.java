package dev.warpbean.processor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.bytecode.BytecodeLibrary;
import dev.warpbean.processor.internal.bytecode.ClassFiles;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.diagnostics.Route;
import dev.warpbean.processor.internal.emit.CudaWriter;
import dev.warpbean.processor.internal.emit.ManifestWriter;
import dev.warpbean.processor.internal.frontend.HiddenErrors;
import dev.warpbean.processor.internal.frontend.Javac;
import dev.warpbean.processor.internal.frontend.SourceLibrary;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.library.ExportFormat;
import dev.warpbean.processor.internal.library.ExportWriter;
import dev.warpbean.processor.internal.library.ExportedLibrary;
import dev.warpbean.processor.internal.library.Exporter;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.ClassReader;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.KernelClass;
import dev.warpbean.processor.internal.model.TypeMapper;
import dev.warpbean.processor.internal.passes.Passes;
import dev.warpbean.processor.internal.passes.RecordCrossing;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.StandardLocation;

/** Translates method bodies, and writes a class's files only if it had no errors. */
public final class DeviceCodeStage {
  /** For the deepest code that the stated limits allow. Only the part in use takes memory. */
  private static final long STACK_BYTES = 512L << 20;

  private final Filer filer;
  private final Javac javac;
  private final Reporter reporter;
  private final BuildTool tool;
  private final Declarations declarations;
  private final Builtins builtins;
  private final ClassPath classPath;
  private final ClassFiles classFiles;
  private final Library exported;
  private final Set<String> written = new HashSet<>();

  public DeviceCodeStage(
      ProcessingEnvironment environment, Javac javac, Reporter reporter, BuildTool tool) {
    this.tool = tool;
    this.filer = environment.getFiler();
    this.javac = javac;
    this.reporter = reporter;
    this.declarations = new Declarations(environment.getElementUtils(), environment.getTypeUtils());
    this.builtins = new Builtins(declarations);
    this.classPath = new ClassPath(filer, declarations.elements);
    this.classFiles = new ClassFiles(classPath);
    this.exported = new ExportedLibrary(classPath, declarations, builtins);
  }

  public void run(Set<String> kernelClasses, Set<String> exportingClasses) {
    CompletableFuture.runAsync(
            () -> {
              for (String name : kernelClasses) {
                SourceLibrary own = newLibrary();
                guarded(name, own, type -> translate(type, own));
              }
              SourceLibrary library = newLibrary();
              Exporter exporter = new Exporter(library, declarations, library::hasSource, reporter);
              exportingClasses.forEach(
                  name -> guarded(name, library, type -> export(type, exporter, library)));
              if (reporter.errors() == 0) {
                exporter
                    .files()
                    .forEach(
                        (owner, functions) ->
                            write(
                                ExportFormat.resource(owner),
                                ExportWriter.write(functions),
                                declarations.typeNamed(owner).orElseThrow()));
              }
            },
            task -> new Thread(null, task, "warpbean-translator", STACK_BYTES).start())
        .join();
    reporter.releaseIfFailed();
  }

  /** It remembers nothing, so that the class path sees which classes one class's kernels use. */
  private SourceLibrary newLibrary() {
    classPath.takeUsed();
    return new SourceLibrary(
        javac, declarations, new BytecodeLibrary(classFiles, declarations, exported));
  }

  private void guarded(String className, Library library, Consumer<TypeElement> step) {
    TypeElement type = declarations.typeNamed(className).orElseThrow();
    reporter.guard(
        type,
        () -> {
          int errors = reporter.errors();
          step.accept(type);
          if (reporter.errors() > errors) {
            new HiddenErrors(javac, declarations, library, reporter).findIn(type);
          }
        });
  }

  private void translate(TypeElement type, Library library) {
    int errors = reporter.errors();
    KernelClass kernelClass = new ClassReader(declarations, reporter).read(type);
    List<Pos> positions =
        kernelClass.entries().stream().map(entry -> javac.pos(entry.method())).toList();
    RecordCrossing.check(kernelClass.entries(), declarations, library, reporter);
    Passes.run(kernelClass.entries(), positions, library, builtins, reporter)
        .filter(code -> reporter.errors() == errors)
        .ifPresent(
            code -> {
              CudaWriter.Output cuda = CudaWriter.write(kernelClass, code, javac::has);
              cuda.headers()
                  .forEach(
                      (path, text) ->
                          write(KernelClass.RESOURCE_FOLDER + path, text.getBytes(UTF_8), type));
              write(kernelClass.resource() + ".cu", cuda.source().getBytes(UTF_8), type);
              write(
                  kernelClass.resource() + ".manifest",
                  ManifestWriter.write(kernelClass, code, cuda, classPath.takeUsed(), tool.name()),
                  type);
            });
  }

  private void export(TypeElement type, Exporter exporter, Library library) {
    List<Element> annotated = new ArrayList<>(List.of(type));
    annotated.addAll(ElementFilter.methodsIn(type.getEnclosedElements()));
    annotated.removeIf(element -> Annotated.find(element, Annotated.FUNCTION).isEmpty());
    for (Element element : annotated) {
      Pos pos = javac.pos(element);
      for (MethodRef member : exporter.members(element)) {
        Route route = Route.from("exported " + member.label(), pos);
        exporter.require(member, route);
        if (library.find(member) instanceof Library.Found found) {
          Passes.checkExport(found.function(), route, library, builtins, reporter);
        }
      }
      new TypeMapper(declarations)
          .map(type.asType())
          .ifPresent(own -> exporter.use(own, Route.from("exported " + own.label(), pos)));
    }
  }

  private void write(String path, byte[] content, Element origin) {
    if (written.add(path)) {
      try (OutputStream out =
          filer
              .createResource(StandardLocation.CLASS_OUTPUT, "", path, origin)
              .openOutputStream()) {
        out.write(content);
      } catch (IOException | IllegalArgumentException e) {
        reporter.error(Problem.CANNOT_WRITE, origin, path, e);
      }
    }
  }
}
