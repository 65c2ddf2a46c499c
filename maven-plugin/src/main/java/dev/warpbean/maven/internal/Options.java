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

  private static final List<Refusal> REFUSALS =
      List.of(
          new Refusal(
              "(?s).*[$`\"'\\p{Cntrl};&|<>()].*",
              "nvcc would let a shell read it. Give macros in <defines> and folders in"
                  + " <includeDirectories>, which take any text."),
          new Refusal("-[\\w-]+ .*", "it is more than one argument. Give each its own <option>."),
          new Refusal(
              "-I.*|--?(include-path|isystem|system-include|include|pre-include)(=.*)?",
              "a change in its headers would go unnoticed. Name their folder in"
                  + " <includeDirectories>."),
          new Refusal(
              "--?(optf|options-file)(=.*)?",
              "a change in its file would go unnoticed. Give each option in <options>."),
          new Refusal(
              "--?(arch|gpu-architecture|code|gpu-code|gencode|generate-code)(=.*)?",
              "the goal sets that. Use <architectures>."),
          new Refusal("--?(dc|device-c)", "its code would not be linked. Use -rdc=true."));

  private Options() {}

  static void check(List<String> options, Map<String, String> environment) throws BuildException {
    for (String option : options) {
      for (Refusal refusal : REFUSALS) {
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
                + ", which could change Java's answers. Move that to <options>, where it applies"
                + " only to hand-written files.");
      }
    }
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
