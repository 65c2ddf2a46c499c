package dev.warpbean.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import dev.warpbean.runtime.Device;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** Some subjects, compiled together as the class {@code Subjects} by javac and the processor. */
record Batch(List<Subject> subjects, Path folder, ClassLoader loader) {
  /** Subjects whose names start so get their classes from another compilation's exports. */
  static final String EXPORTED = "exported";

  private static final String IMPORTS = "import dev.warpbean.*; import dev.warpbean.device.*; ";
  private static final String LOOKUP =
      "public static java.lang.invoke.MethodHandles.Lookup lookup() { return"
          + " java.lang.invoke.MethodHandles.lookup(); }\n";

  static Batch compile(List<Subject> subjects, Path folder) throws IOException {
    String source = source("Subjects", subjects, folder);
    Tools.javac(Files.writeString(folder.resolve("Subjects.java"), source));
    return in(folder, subjects);
  }

  /** Through the other front end: the kernels become a plain library, and new ones call them. */
  static Batch compileFromClassFiles(List<Subject> subjects, Path folder) throws IOException {
    Path bodies =
        Files.writeString(
            folder.resolve("Bodies.java"),
            source("Bodies", subjects, folder).replaceAll("@GpuKernel\\(.*?\\) public", "public"));
    // With the names of variables or without, and with either way of joining text.
    boolean odd = subjects.get(0).name().hashCode() % 2 != 0;
    Tools.javac(
        bodies,
        "-proc:none",
        odd ? "-g" : "-g:lines,source",
        "-XDstringConcat=" + (odd ? "indyWithConstants" : "inline"));
    Files.delete(bodies);
    Tools.javac(
        Files.writeString(
            folder.resolve("Subjects.java"),
            IMPORTS
                + "public class Subjects {\n"
                + LOOKUP
                + subjects.stream()
                    .map(subject -> subject.calling("Bodies"))
                    .collect(Collectors.joining())
                + "}\n"));
    return in(folder, subjects);
  }

  /** Makes the folder, and in it any library that the class extends. */
  private static String source(String name, List<Subject> subjects, Path folder)
      throws IOException {
    String objects = ObjectExpressions.HELPERS + RandomClasses.HELPERS;
    Files.createDirectories(folder);
    boolean exported = subjects.get(0).name().startsWith(EXPORTED);
    if (exported) {
      String library = IMPORTS + "@GpuFunction class SubjectsLibrary {\n" + objects + "}\n";
      Tools.javac(Files.writeString(folder.resolve("SubjectsLibrary.java"), library));
      Files.delete(folder.resolve("SubjectsLibrary.java"));
    }
    return IMPORTS
        + subjects.get(0).imports()
        + "public class "
        + name
        + (exported ? " extends SubjectsLibrary {\n" : " {\n" + objects)
        + RandomExpressions.HELPERS
        + LOOKUP
        + RandomIndices.HELPERS
        + RandomStalls.HELPERS
        + subjects.stream()
            .map(subject -> subject.source().replace("Subjects.<", name + ".<"))
            .collect(Collectors.joining())
        + "}\n";
  }

  private static Batch in(Path folder, List<Subject> subjects) throws IOException {
    return new Batch(
        subjects,
        folder,
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, Batch.class.getClassLoader()));
  }

  Path generated(String name) {
    return folder.resolve("META-INF/warpbean").resolve(name);
  }

  Properties manifest() throws IOException {
    Properties manifest = new Properties();
    try (InputStream in = Files.newInputStream(generated("Subjects.manifest"))) {
      manifest.load(in);
    }
    return manifest;
  }

  List<String> runOnJvm() throws ReflectiveOperationException {
    try (Device jvm = Device.jvm()) {
      return DeviceRun.outcomes(this, jvm);
    }
  }

  /**
   * With more inputs: for each array, one with it just long enough, and one with it an element
   * shorter.
   */
  Batch atTheEdges() throws ReflectiveOperationException {
    List<Subject> tightened = new ArrayList<>();
    try (Device jvm = Device.jvm();
        DeviceRun run = new DeviceRun(this, jvm)) {
      for (Subject subject : subjects) {
        List<Input> inputs = new ArrayList<>(subject.inputs());
        for (Input input : subject.inputs()) {
          if (input.sizes().get(0) > 0 && !DeviceRun.isFault(run.outcome(subject, input))) {
            for (int which = 0; which < input.sizes().size(); which++) {
              inputs.addAll(edge(run, subject, input, which));
            }
          }
        }
        tightened.add(subject.with(inputs));
      }
    }
    return new Batch(tightened, folder, loader);
  }

  private static List<Input> edge(DeviceRun run, Subject subject, Input input, int which)
      throws ReflectiveOperationException {
    if (!DeviceRun.isFault(run.outcome(subject, input.withSize(which, 0)))) {
      return List.of();
    }
    int fails = 0;
    int works = input.sizes().get(which);
    while (works - fails > 1) {
      int middle = (fails + works) / 2;
      if (DeviceRun.isFault(run.outcome(subject, input.withSize(which, middle)))) {
        fails = middle;
      } else {
        works = middle;
      }
    }
    return List.of(input.withSize(which, fails), input.withSize(which, works));
  }

  List<String> mismatches(List<String> expected, List<String> actual) {
    assertThat(actual).hasSameSizeAs(expected);
    List<String> mismatches = new ArrayList<>();
    int run = 0;
    for (Subject subject : subjects) {
      for (Input input : subject.inputs()) {
        if (!expected.get(run).equals(actual.get(run))) {
          mismatches.add(
              subject.name()
                  + " of "
                  + input
                  + " in "
                  + folder
                  + "\n  Java: "
                  + expected.get(run)
                  + "\n  C++:  "
                  + actual.get(run));
        }
        run++;
      }
    }
    return mismatches;
  }
}
