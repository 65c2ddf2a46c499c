package dev.warpbean.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Some subjects, compiled together as the class {@code Subjects} by javac and the processor. */
record Batch(List<Subject> subjects, Path folder, ClassLoader loader) {
  static Batch compile(List<Subject> subjects, Path folder) throws IOException {
    StringBuilder source =
        new StringBuilder("public class Subjects {\n").append(RandomExpressions.HELPERS);
    for (Subject subject : subjects) {
      source
          .append("@dev.warpbean.GpuKernel public static void ")
          .append(subject.name())
          .append("(long[] in, long[] out) {\n")
          .append(String.join("\n", subject.body()))
          .append("\n}\n");
    }
    Files.createDirectories(folder);
    Tools.javac(Files.writeString(folder.resolve("Subjects.java"), source.append("}\n")));
    return new Batch(
        subjects,
        folder,
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, Batch.class.getClassLoader()));
  }

  Path generated(String name) {
    return folder.resolve("META-INF/warpbean").resolve(name);
  }

  /** What plain Java makes of each input of each subject, in order. */
  List<String> runOnJvm() throws ReflectiveOperationException {
    List<String> outcomes = new ArrayList<>();
    for (Subject subject : subjects) {
      java.lang.reflect.Method method =
          loader.loadClass("Subjects").getMethod(subject.name(), long[].class, long[].class);
      for (long[] input : subject.inputs()) {
        long[] out = new long[Subject.OUTPUTS];
        try {
          method.invoke(null, input, out);
          outcomes.add(Arrays.toString(out));
        } catch (InvocationTargetException e) {
          outcomes.add(outcome(e.getCause()));
        }
      }
    }
    return outcomes;
  }

  static String outcome(Throwable thrown) {
    return thrown
        + " at line "
        + Arrays.stream(thrown.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("Subjects"))
            .findFirst()
            .orElseThrow()
            .getLineNumber();
  }

  List<String> mismatches(List<String> expected, List<String> actual) {
    assertThat(actual).hasSameSizeAs(expected);
    List<String> mismatches = new ArrayList<>();
    int run = 0;
    for (Subject subject : subjects) {
      for (long[] input : subject.inputs()) {
        if (!expected.get(run).equals(actual.get(run))) {
          mismatches.add(
              subject.name()
                  + " of "
                  + Arrays.toString(input)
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
