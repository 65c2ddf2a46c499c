package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the fix for a failure of nvcc that lies in the settings, not in the code. */
record Remedies(Settings settings, SourceFiles sources, Nvcc nvcc, Trial trial) {
  private static final Pattern HOST_COMPILER =
      Pattern.compile(
          "unsupported (GNU|clang|Microsoft Visual Studio) version|Failed to preprocess host"
              + " compiler|Cannot find compiler|Host compiler targets unsupported");

  /** Only nvcc knows where each intrinsic begins. */
  interface Trial {
    boolean compilesFor(String number) throws IOException;
  }

  /** {@code output} is what nvcc printed for the architecture {@code number}. */
  Optional<String> of(String output, String number) throws IOException {
    Spelling spelling = nvcc.spelling();
    if (HOST_COMPILER.matcher(output).find()) {
      return Optional.of(
          "nvcc needs a host C++ compiler that it supports. Install one, such as an older g++, and"
              + " name it with "
              + spelling.argument("hostCompiler")
              + "=/usr/bin/g++-12; or try this one anyway with "
              + spelling.option("-allow-unsupported-compiler")
              + ".");
    } else if (output.contains("No such file or directory")
        || output.contains("Cannot open include file")) {
      return Optional.of(
          "Put the header in src/main/cuda, or add its folder to "
              + spelling.entry("includeDirectories")
              + ", and name it from there: \"..\" cannot lead out of such a folder.");
    } else if (output.contains("requires separate compilation mode")) {
      return Optional.of("A child launch needs " + spelling.option("-rdc=true") + ".");
    } else if (!output.contains("error")) {
      // As after a timeout, which each trial would only repeat.
      return Optional.empty();
    }
    Optional<String> architecture = otherArchitecture(output, number);
    return architecture.isPresent() ? architecture : clashingDefine();
  }

  private Optional<String> otherArchitecture(String output, String number) throws IOException {
    List<String> known = nvcc.knownArchitectures();
    List<String> newer = Architectures.newerThan(number, known);
    int newest = newer.size() - 1;
    if (newest >= 0 && trial.compilesFor(newer.get(newest))) {
      String first = firstThatCompiles(newer.subList(0, newest)).orElse(newer.get(newest));
      return Optional.of(
          lacking(number, "from sm_" + first + " on", settings.architectures().from(first)));
    }
    return output.contains(".target")
        ? firstThatCompiles(Architectures.specificFrom(number, known))
            .map(only -> lacking(number, "for the cards of sm_" + only, "sm_" + only))
        : Optional.empty();
  }

  private Optional<String> firstThatCompiles(List<String> numbers) throws IOException {
    for (String number : numbers) {
      if (trial.compilesFor(number)) {
        return Optional.of(number);
      }
    }
    return Optional.empty();
  }

  /** Not as a property, which a value in the pom would overrule. */
  private String lacking(String number, String where, String setting) {
    return "It uses something that sm_"
        + number
        + " lacks, and compiles "
        + where
        + ". Set "
        + nvcc.spelling().entry("architectures", setting)
        + ", or keep the code from other cards with #if __CUDA_ARCH__ in a header.";
  }

  private Optional<String> clashingDefine() throws IOException {
    StringBuilder headers = new StringBuilder();
    for (Map.Entry<String, Path> file : sources.byName().entrySet()) {
      if (file.getKey().startsWith(SourceFiles.GENERATED + "/warpbean/")) {
        headers.append(Files.readString(file.getValue(), UTF_8).replaceAll("//.*", ""));
      }
    }
    return settings.defines().keySet().stream()
        .filter(name -> Pattern.compile("\\b" + name + "\\b").matcher(headers).find())
        .findFirst()
        .map(
            name ->
                "Warpbean's headers use the name "
                    + name
                    + " too. Rename it in "
                    + nvcc.spelling().entry("defines")
                    + ".");
  }
}
