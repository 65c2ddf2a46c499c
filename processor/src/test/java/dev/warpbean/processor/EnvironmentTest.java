package dev.warpbean.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.sun.source.util.JavacTask;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Filer;
import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.FileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.jetbrains.jps.javac.APIWrappers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other compilers, other processors, and a file system that fails. */
class EnvironmentTest {
  private static final JavaFileObject DEMO =
      Sources.demo("@GpuKernel static void k(int[] a) { a[0] = 1; }");

  /** Runs {@code first} in the first round, and claims nothing. */
  private static Processor before(Consumer<Filer> first) {
    return new AbstractProcessor() {
      private boolean done;

      @Override
      public Set<String> getSupportedAnnotationTypes() {
        return Set.of("*");
      }

      @Override
      public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
      }

      @Override
      public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        if (!done) {
          done = true;
          first.accept(processingEnv.getFiler());
        }
        return false;
      }
    };
  }

  private static void write(Callable<FileObject> file, String text) {
    try (Writer out = file.call().openWriter()) {
      out.write(text);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void aParameterTypeMayComeFromAnotherProcessor() throws IOException {
    Processor other =
        before(
            filer ->
                write(
                    () -> filer.createSourceFile("demo.Made"),
                    "package demo; record Made(int x) {}"));
    Compilation compilation =
        Compiler.javac()
            .withProcessors(other, new WarpbeanProcessor())
            .compile(Sources.demo("@GpuKernel static void k(Made m, int[] a) { a[0] = m.x(); }"));
    assertThat(Sources.resource(compilation, "demo.Demo.cu")).contains("= m.x;");
  }

  @Test
  void aFileThatCannotBeWrittenIsAnError(@TempDir Path classes) throws IOException {
    Files.createDirectories(classes.resolve("META-INF/warpbean/demo.Demo.cu"));
    StringWriter messages = new StringWriter();
    JavaCompiler.CompilationTask task =
        ToolProvider.getSystemJavaCompiler()
            .getTask(messages, null, null, List.of("-d", classes.toString()), null, List.of(DEMO));
    task.setProcessors(List.of(new WarpbeanProcessor()));
    assertThat(task.call()).isFalse();
    assertThat(messages.toString())
        .contains("[WB0404] Cannot write META-INF/warpbean/demo.Demo.cu");
  }

  @Test
  void aBugInTheProcessorIsADiagnosticAndNotACrashOfJavac() {
    Element type =
        ((JavacTask)
                ToolProvider.getSystemJavaCompiler().getTask(null, null, null, null, null, null))
            .getElements()
            .getTypeElement("java.lang.Object");
    List<Object> printed = new ArrayList<>();
    Messager messager =
        (Messager)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Messager.class},
                (self, method, arguments) -> printed.add(arguments[1]));
    Reporter reporter = new Reporter(messager, null);
    reporter.guard(
        type,
        () -> {
          throw new StackOverflowError("planted");
        });
    reporter.release();
    assertThat(printed)
        .singleElement()
        .asString()
        .contains("[WB0499]", "planted", "Please report it");
  }

  @Test
  void intellijsWrappedEnvironmentIsOpened() throws IOException {
    Processor real = new WarpbeanProcessor();
    Processor wrapped =
        (Processor)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Processor.class},
                (self, method, arguments) -> {
                  if (method.getName().equals("init")) {
                    Object javac = arguments[0];
                    arguments[0] =
                        Proxy.newProxyInstance(
                            getClass().getClassLoader(),
                            new Class<?>[] {
                              ProcessingEnvironment.class, APIWrappers.WrapperDelegateAccessor.class
                            },
                            (proxy, call, given) ->
                                call.getName().equals("getWrapperDelegate")
                                    ? javac
                                    : call.invoke(javac, given));
                  }
                  return method.invoke(real, arguments);
                });
    Compilation compilation =
        Sources.compileCleanly(Compiler.javac().withProcessors(wrapped), DEMO);
    assertThat(Sources.resource(compilation, "demo.Demo.cu")).contains("__global__");
  }

  @Test
  void underEcjThereAreLaunchersAndAWarning(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Demo.java"),
            Sources.IMPORTS
                + """
                class Demo {
                  enum Tone { LOW, HIGH }
                  record Pair<T>(T first, Tone second) {}
                  @GpuKernel(block = {8, 8}) static void k(Pair<Float>[] pairs, float[][] a, Span<Long> s) {}
                  @GpuMap(reducedBy = "add") static float times(float a, @GpuMap.Index long i) { return a * i; }
                  @GpuReduce static float add(float a, float b) { return a + b; }
                  static float total(DemoKernels kernels, dev.warpbean.runtime.DeviceFloats x) { return kernels.addOfTimes(0f, x); }
                }
                """);
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages);
    String[] arguments = {
      "-17",
      "-cp",
      System.getProperty("java.class.path"),
      "-processor",
      WarpbeanProcessor.class.getName(),
      "-d",
      folder.toString(),
      "-s",
      folder.toString(),
      source.toString()
    };
    assertThat(BatchCompiler.compile(arguments, out, out, null)).as(messages.toString()).isTrue();
    assertThat(messages.toString()).contains("WARNING", "[WB0403]");
    assertThat(folder.resolve("DemoKernels.class")).exists();
    assertThat(folder.resolve("META-INF/warpbean")).doesNotExist();
  }

  @Test
  void annotationsFromBeforeThereWereTraitsAreRefused(@TempDir Path older) throws IOException {
    for (String name : List.of("GpuFunction", "CudaCode", "CudaCode$Effect", "device/Fence")) {
      Path file = older.resolve("dev/warpbean/" + name + ".class");
      Files.createDirectories(file.getParent());
      try (InputStream in = getClass().getResourceAsStream("/dev/warpbean/" + name + ".class")) {
        Files.copy(in, file);
      }
    }
    Compilation compilation =
        Sources.compiler()
            .withClasspath(List.of(older.toFile()))
            .compile(
                Sources.file(
                    "Lib",
                    "class Lib { @dev.warpbean.GpuFunction static void f() {"
                        + " dev.warpbean.device.Fence.device(); } }"));

    assertThat(Sources.messages(compilation))
        .singleElement()
        .asString()
        .contains("[WB0407] Fence.device needs a newer warpbean-annotations");
  }
}
