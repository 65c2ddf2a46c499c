package dev.warpbean.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import javax.tools.Diagnostic;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Code from class files: where it is found, and what is said of it. The module {@code it} runs it.
 */
class BytecodeTest {
  private static final int MUTATIONS = Integer.getInteger("fuzz.mutations", 300);

  /**
   * javac reads only {@code Lib} itself, so what is wrong with the others is left to the processor.
   */
  private static final String LIBRARY =
      """
      package lib;
      import java.util.function.*;
      public class Lib {
        public static long all(int x, int[] a) { return Inner.all(x, a); }
        public static int locked(int x) { return x > 0 ? Inner.locked() : 0; }
        public static int caught(int x) { try { return 1 / x; } catch (ArithmeticException e) { return 0; } }
        public static int counted() { return ++Inner.count; }
        public static int sized(int n) { return new int[n].length; }
        public static int unless(int[] a) { return a == null ? 0 : Inner.locked(); }
        public static native int foreign();
      }
      class Inner {
        static int count;
        private static final int[] TABLE = {3, 5, 8};
        static final double[][] ROWS = {{1}, {Math.exp(2), 3}};
        static final IntUnaryOperator TWICE = v -> 2 * v;
        enum Sign { MINUS { int of(int x) { return -x; } }, PLUS; int of(int x) { return x; } }
        record Pair(int a, long b) {}
        long total;
        static synchronized int locked() { return 1; }
        static long all(int x, int[] a) {
          Inner sum = new Inner();
          for (int i = 0; i < a.length; i++) {
            if (a[i] < 0 || i == x && a[0] > 9) throw new IllegalStateException("a[" + i + "] is " + a[i]);
            sum.total += a[i]++ > 3 ? TABLE[i % 3] : TWICE.andThen(v -> v + x).applyAsInt(i);
          }
          Sign sign = x > 1 ? Sign.MINUS : Sign.PLUS;
          switch (sign) { case MINUS: sum.total <<= 1; break; default: sum.total--; }
          return new Pair(sign.of(x), sum.total).hashCode() + (long) ROWS[1][x];
        }
      }
      """;

  @TempDir Path folder;

  private List<File> library(String source, String... options) throws IOException {
    return Sources.asLibrary(
        Compiler.javac().withOptions(List.of(options)).compile(Sources.file("lib.Lib", source)),
        folder);
  }

  private static Compilation user(List<File> classPath, String statements) {
    return Sources.compiler()
        .withClasspath(classPath)
        .compile(Sources.demo("@GpuKernel static void k(int n, int[] a) {\n" + statements + "\n}"));
  }

  private static Compilation all(List<File> classPath) {
    return user(classPath, "a[0] = (int) lib.Lib.all(n, a);");
  }

  private static void run(String tool, String... arguments) {
    StringWriter messages = new StringWriter();
    assertThat(
            ToolProvider.findFirst(tool)
                .orElseThrow()
                .run(new PrintWriter(messages), new PrintWriter(messages), arguments))
        .as(messages::toString)
        .isZero();
  }

  /** The analysis of its arrays would take minutes, and could only bury the cause. */
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLargeLibraryThatCannotRunIsRefusedAtOnce() throws IOException {
    Compilation compilation =
        user(
            library(LIBRARY),
            "java.math.BigInteger.valueOf(n).multiply(java.math.BigInteger.TEN);");
    assertThat(compilation.errors()).isNotEmpty().allMatch(error -> error.getLineNumber() == 3);
  }

  @Test
  void aRefusalStandsAtTheUsersCallAndShowsTheWayIn() throws IOException {
    Compilation compilation =
        user(
            library(LIBRARY),
            """
            lib.Lib.locked(n);
            lib.Lib.caught(n);
            lib.Lib.counted();
            lib.Lib.foreign();
            lib.Lib.unless(null);\
            """);
    assertThat(compilation.errors())
        .map(error -> error.getLineNumber())
        .containsExactlyInAnyOrder(3L, 4L, 5L, 6L);
    List<String> messages =
        compilation.errors().stream()
            .sorted(Comparator.comparing(Diagnostic::getLineNumber))
            .map(error -> error.getMessage(Locale.ROOT))
            .toList();
    assertThat(messages.get(0))
        .contains(
            "[WB0204] synchronized",
            "through Lib.locked (Demo.java:3), Inner.locked (Lib.java:5), at Lib.java:20",
            "That is in a library");
    assertThat(messages.get(1)).contains("[WB0203] try", "at Lib.java:6");
    assertThat(messages.get(2)).contains("[WB0205] Inner.count is a static field");
    assertThat(messages.get(3)).contains("[WB0208] The native method Lib.foreign");
  }

  @Test
  void aCollectionOrAStreamIsNamedInPlaceOfWhatStopsItInside() throws IOException {
    Compilation compilation =
        user(
            library(LIBRARY),
            """
            var list = new java.util.ArrayList<Integer>(); for (int x : a) { list.add(x); }
            new java.util.HashMap<Integer, Integer>().put(n, n);
            a[0] = java.util.Arrays.stream(a).sum();\
            """);
    assertThat(compilation.errors()).map(error -> error.getLineNumber()).contains(3L, 4L, 5L);
    assertThat(Sources.messages(compilation))
        .allMatch(message -> message.contains("[WB0227]"))
        .anyMatch(message -> message.contains("ArrayList.add cannot run on the GPU"))
        .anyMatch(message -> message.contains("HashMap.put cannot run on the GPU"))
        .anyMatch(message -> message.contains("through Arrays.stream (Demo.java:5)"));
  }

  @Test
  void aLibrarysArrayNeedsASizeWithALimit() throws IOException {
    List<File> classPath = library(LIBRARY);
    assertThat(Sources.messages(user(classPath, "lib.Lib.sized(n);")))
        .singleElement()
        .asString()
        .contains("[WB0212]", "Math.min");
    assertThat(user(classPath, "lib.Lib.sized(Math.min(n, 9));").errors()).isEmpty();
  }

  @Test
  void strictMathSaysWhichJdkHasItsCode() throws IOException {
    List<String> messages =
        Sources.messages(
            user(library(LIBRARY), "a[0] = (int) (StrictMath.sin(n) + StrictMath.sqrt(n));"));
    assertThat(messages)
        .hasSize(Runtime.version().feature() < 21 ? 1 : 0)
        .allMatch(
            message ->
                message.contains("[WB0226] StrictMath.sin") && message.contains("JDK 21 or later"));
  }

  @Test
  void aClassNeedsNoDebugInformation() throws IOException {
    Compilation compilation = all(library(LIBRARY, "-g:none"));
    assertThat(Sources.resource(compilation, "demo.Demo.manifest"))
        .contains("file=Inner.class", "line=0", "call.1.line=3");
    assertThat(Sources.resource(compilation, "demo.Demo.cu")).doesNotContain("#line 0");
  }

  @Test
  void loopsFromEclipsesCompilerAreCountedToo() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Lib.java"),
            """
            package lib;
            public class Lib {
              public enum Sign { MINUS, PLUS }
              public static int sum(int[] a, Sign sign) { int s = 0; for (int i = 0; i < a.length; i++) s += a[i]; return sign == Sign.MINUS ? -s : s; }
            }\
            """);
    List<File> classPath = library("package lib; public class Lib {}");
    assertThat(
            BatchCompiler.compile(
                new String[] {"-17", "-proc:none", "-d", folder.toString(), source.toString()},
                new PrintWriter(System.out),
                new PrintWriter(System.err),
                null))
        .isTrue();
    assertThat(
            Sources.resource(
                user(classPath, "System.out.println(lib.Lib.sum(a, lib.Lib.Sign.MINUS));"),
                "demo.Demo.cu"))
        .contains("v3 < v0.length; v3++")
        .doesNotContain("thread.at");
  }

  @Test
  void aMultiReleaseJarGivesTheVersionThatJavacSees(@TempDir Path elsewhere) throws IOException {
    String source =
        "package lib; public class Lib { public static int all(int x, int[] a) { return In.get(); }"
            + " } class In { static int get() { return 1111; } }";
    List<File> classPath = library(source);
    Path newer = elsewhere.resolve("newer");
    Sources.asLibrary(
        Compiler.javac()
            .withOptions("--release", "11")
            .compile(Sources.file("lib.Lib", source.replace("1111", "2222"))),
        newer);
    library(source, "--release", "11");
    File jar = elsewhere.resolve("my library.jar").toFile();
    run(
        "jar",
        "cf",
        jar.toString(),
        "-C",
        folder.toString(),
        ".",
        "--release",
        "11",
        "-C",
        newer.toString(),
        "lib/In.class");
    Path user =
        Files.writeString(
            elsewhere.resolve("User.java"),
            "class User { @dev.warpbean.GpuKernel static void k(int[] a) { a[0] = lib.Lib.all(1,"
                + " a); } }");
    classPath.set(0, jar);
    run(
        "javac",
        "--release",
        "17",
        "-processor",
        WarpbeanProcessor.class.getName(),
        "-cp",
        String.join(File.pathSeparator, classPath.stream().map(File::toString).toList()),
        "-d",
        elsewhere.toString(),
        user.toString());
    assertThat(elsewhere.resolve("META-INF/warpbean/User.cu"))
        .content()
        .contains("2222")
        .doesNotContain("1111");
  }

  @Test
  void theManifestSaysWhichVersionOfEachClassWentIn() throws IOException {
    String before = Sources.resource(all(library(LIBRARY)), "demo.Demo.manifest");
    String after =
        Sources.resource(all(library(LIBRARY.replace("3, 5, 8", "3, 5, 9"))), "demo.Demo.manifest");
    assertThat(after.lines().filter(line -> line.startsWith("library.") && !before.contains(line)))
        .singleElement()
        .asString()
        .startsWith("library.lib.Inner=");
    assertThat(before).contains("library.lib.Lib=").doesNotContain("library.java.", "library.dev.");
  }

  @Test
  void missingDamagedAndTooNewClassesAreToldApart() throws IOException {
    List<File> classPath = library(LIBRARY);
    Path file = folder.resolve("lib/Inner.class");
    byte[] sound = Files.readAllBytes(file);
    byte[] tooNew = sound.clone();
    tooNew[7] = 99;
    Map<String, byte[]> faults =
        Map.of(
            "is damaged (it is cut short",
            Arrays.copyOf(sound, sound.length / 2),
            "is damaged (it does not start as a class file does)",
            new byte[0],
            "it holds the class lib/Lib",
            Files.readAllBytes(folder.resolve("lib/Lib.class")),
            "is for Java 55, which is too new",
            tooNew);
    for (Map.Entry<String, byte[]> fault : faults.entrySet()) {
      Files.write(file, fault.getValue());
      assertThat(Sources.messages(all(classPath)))
          .singleElement()
          .asString()
          .contains(
              "[WB0409] The class file of lib.Inner", fault.getKey(), "Lib.all (Demo.java:3)");
    }
    Files.delete(file);
    assertThat(Sources.messages(all(classPath)))
        .singleElement()
        .asString()
        .contains("[WB0409] The class file of lib.Inner is not on");
    library(
        LIBRARY
            .replace("Inner.all(x, a)", "0")
            .replace("  static long all(", "  static long other("));
    byte[] otherVersion = Files.readAllBytes(file);
    library(LIBRARY);
    Files.write(file, otherVersion);
    assertThat(Sources.messages(all(classPath)))
        .singleElement()
        .asString()
        .contains("has no method all(I[I)J", "matching versions");
  }

  @Test
  void noMutationOfAClassFileCrashesTheBuild() throws IOException {
    List<File> classPath = library(LIBRARY, "-g");
    List<String> victims =
        new ArrayList<>(
            List.of("Inner", "Inner", "Inner", "Inner$Sign", "Inner$Sign$1", "Inner$Pair"));
    // A newer javac needs no table for a switch on an enum of the same file.
    if (Files.exists(folder.resolve("lib/Inner$1.class"))) {
      victims.add("Inner$1");
    }
    Map<String, Integer> outcomes = new TreeMap<>();
    List<String> crashes = new ArrayList<>();
    for (int seed = 0; seed < MUTATIONS; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      Path file = folder.resolve("lib/" + victims.get(random.nextInt(victims.size())) + ".class");
      byte[] sound = Files.readAllBytes(file);
      Files.write(file, mutated(sound, random));
      try {
        List<String> messages = Sources.messages(all(classPath));
        outcomes.merge(
            messages.isEmpty() ? "built" : messages.get(0).substring(0, 8), 1, Integer::sum);
        if (messages.stream().anyMatch(message -> message.startsWith("[WB0499]"))) {
          crashes.add(seed + ": " + messages);
        }
      } catch (RuntimeException e) {
        crashes.add(seed + ": " + e);
      }
      Files.write(file, sound);
    }
    assertThat(crashes).isEmpty();
    // Mutations that never get past the reader, or always do, would prove little.
    assertThat(outcomes)
        .hasEntrySatisfying("built", count -> assertThat(count).isGreaterThan(MUTATIONS / 20))
        .hasEntrySatisfying("[WB0409]", count -> assertThat(count).isGreaterThan(MUTATIONS / 20));
  }

  /** Mostly near the end, where the code is; a small change there often leaves it valid. */
  private static byte[] mutated(byte[] sound, Random random) {
    byte[] bytes =
        Arrays.copyOf(
            sound, random.nextInt(20) == 0 ? 1 + random.nextInt(sound.length) : sound.length);
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      int at = Math.max(random.nextInt(bytes.length), random.nextInt(bytes.length));
      bytes[at] =
          (byte) (random.nextBoolean() ? random.nextInt(256) : bytes[at] + random.nextInt(5) - 2);
    }
    return bytes;
  }
}
