package dev.warpbean.maven.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Which of the user's options for nvcc are refused, and which files the rest apply to. */
final class Options {
  /** nvcc adds these to every command. */
  static final List<String> VARIABLES = List.of("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS");

  /** These would change Java's answers. */
  private static final Pattern INEXACT =
      Pattern.compile("--?(use_fast_math|ftz|prec-div|prec-sqrt)(=.*)?");

  private static final Pattern RELOCATABLE =
      Pattern.compile("(?s).*-(rdc|relocatable-device-code)[= ]true.*");

  private record Refusal(String pattern, String reason) {}

  private Options() {}

  private static List<Refusal> refusals(Spelling spelling) {
    return List.of(
        new Refusal(
            "(?s).*[$`\"'\\p{Cntrl};&|<>()].*",
            "nvcc would let a shell read it. Give macros in "
                + spelling.entry("defines")
                + " and folders in "
                + spelling.entry("includeDirectories")
                + ", which take any text."),
        new Refusal(
            "-[\\w-]+ .*",
            "it is more than one argument. Give each its own " + spelling.oneOption() + "."),
        new Refusal(
            "-I.*|--?(include-path|isystem|system-include|include|pre-include)(=.*)?",
            "a change in its headers would go unnoticed. Name their folder in "
                + spelling.entry("includeDirectories")
                + "."),
        new Refusal(
            "--?(optf|options-file)(=.*)?",
            "a change in its file would go unnoticed. Give each option in "
                + spelling.entry("options")
                + "."),
        new Refusal(
            "--?(arch|gpu-architecture|code|gpu-code|gencode|generate-code)(=.*)?",
            "Warpbean sets that. Use " + spelling.entry("architectures") + "."),
        new Refusal("--?(dc|device-c)", "its code would not be linked. Use -rdc=true."));
  }

  static void check(List<String> options, Map<String, String> environment, Spelling spelling)
      throws BuildException {
    for (String option : options) {
      for (Refusal refusal : refusals(spelling)) {
        if (option.matches(refusal.pattern)) {
          throw new BuildException("The option " + option + " is refused: " + refusal.reason);
        }
      }
    }
    for (String variable : VARIABLES) {
      String flags = environment.getOrDefault(variable, "");
      if (Pattern.compile("\\s+").splitAsStream(flags).anyMatch(INEXACT.asMatchPredicate())) {
        throw new BuildException(
            variable
                + " is "
                + flags
                + ", which could change Java's answers. Move that to "
                + spelling.entry("options")
                + ", where it applies only to hand-written files.");
      }
    }
  }

  static boolean nameAHostCompiler(List<String> options, Map<String, String> environment) {
    List<String> flags = new ArrayList<>(options);
    VARIABLES.forEach(variable -> flags.add(environment.getOrDefault(variable, "")));
    return environment.containsKey("NVCC_CCBIN")
        || flags.stream()
            .anyMatch(flag -> flag.contains("-ccbin") || flag.contains("-compiler-bindir"));
  }

  /** Generated code gets no option that changes its arithmetic or its linking. */
  static List<String> applyingTo(KernelFile file, List<String> options) {
    List<String> own = new ArrayList<>();
    boolean dropped = false;
    for (String option : options) {
      dropped =
          file.handWritten() == null
              && (INEXACT.matcher(option).matches()
                  || RELOCATABLE.matcher(option + " true").matches()
                  || (dropped && option.matches("true|false")));
      if (!dropped) {
        own.add(option);
      }
    }
    return own;
  }

  static boolean links(KernelFile file, List<String> options) {
    return file.handWritten() == null
        ? file.deviceLink()
        : RELOCATABLE.matcher(String.join(" ", options)).matches();
  }
}
