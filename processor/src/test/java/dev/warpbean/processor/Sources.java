package dev.warpbean.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/** Compiles sources with the processor, as strictly as any user might. */
final class Sources {
  static final String IMPORTS =
      "import dev.warpbean.*; import dev.warpbean.device.*; import java.util.function.*; ";

  private Sources() {}

  /** The class {@code demo.Demo} with these members. */
  static JavaFileObject demo(String members) {
    return file(
        "demo.Demo",
        "package demo; " + IMPORTS + "public class Demo { private Demo() {}\n" + members + "}\n");
  }

  static JavaFileObject file(String className, String text) {
    return JavaFileObjects.forSourceString(className, text);
  }

  static Compiler compiler() {
    return Compiler.javac().withProcessors(new WarpbeanProcessor());
  }

  static Compilation compileCleanly(Compiler compiler, JavaFileObject... files) {
    Compilation compilation =
        compiler.withOptions("-Xlint:all,-processing,-classfile,-path", "-Werror").compile(files);
    assertThat(compilation.diagnostics()).isEmpty();
    return compilation;
  }

  static String resource(Compilation compilation, String name) throws IOException {
    try (InputStream in =
        compilation
            .generatedFile(StandardLocation.CLASS_OUTPUT, "META-INF/warpbean/" + name)
            .orElseThrow()
            .openInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Writes the class output into {@code folder}, and gives a class path with it. */
  static List<File> asLibrary(Compilation compilation, Path folder) throws IOException {
    for (JavaFileObject output : compilation.generatedFiles()) {
      String path = output.toUri().getPath();
      if (path.startsWith("/CLASS_OUTPUT/")) {
        Path file = folder.resolve(path.substring("/CLASS_OUTPUT/".length()));
        Files.createDirectories(file.getParent());
        try (InputStream in = output.openInputStream()) {
          Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
    List<File> classPath = new ArrayList<>(List.of(folder.toFile()));
    Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(File::new)
        .forEach(classPath::add);
    return classPath;
  }

  static List<String> messages(Compilation compilation) {
    return compilation.errors().stream().map(error -> error.getMessage(Locale.ROOT)).toList();
  }
}
