package dev.warpbean.maven.internal;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What decides a fatbin, beside its source and nvcc.
 *
 * @param includes the folders of the project's own headers, which need not exist
 * @param hostCompiler null for nvcc's own choice
 */
public record Settings(
    Architectures architectures,
    List<Path> includes,
    Map<String, String> defines,
    List<String> options,
    @Nullable Path hostCompiler) {
  /** These would change Java's answers. */
  private static final Pattern INEXACT =
      Pattern.compile("--?(use_fast_math|ftz|prec-div|prec-sqrt)(=.*)?");

  private static final Pattern RELOCATABLE =
      Pattern.compile("(?s).*-(rdc|relocatable-device-code)[= ]true.*");

  /** nvcc puts its options into commands for a shell of its own. */
  private static final Pattern FOR_A_SHELL = Pattern.compile("[$`\"'\\p{Cntrl};&|<>()]");

  public static Settings of(Architectures architectures) {
    return new Settings(architectures, List.of(), Map.of(), List.of(), null);
  }

  public Settings checked() throws BuildException {
    for (Map.Entry<String, String> define : defines.entrySet()) {
      if (!define.getKey().matches("[A-Za-z_]\\w*")
          || define.getValue().lines().count() > 1
          || define.getValue().endsWith("\\")) {
        throw new BuildException(
            "The define "
                + define.getKey()
                + " needs a C identifier as its name, and one line as its value.");
      }
    }
    for (String option : options) {
      if (FOR_A_SHELL.matcher(option).find()) {
        throw new BuildException(
            "nvcc would let a shell read the option "
                + option
                + ". Give macros in <defines> and folders in <includeDirectories>, which take any"
                + " text.");
      }
    }
    if (hostCompiler != null
        && (!Files.exists(hostCompiler) || hostCompiler.toString().matches(".*[$`\"].*"))) {
      throw new BuildException(
          "cuda.hostCompiler is "
              + hostCompiler
              + ". Give the path of a compiler, without $, ` or \" in it.");
    }
    return this;
  }

  /** In a header they stay text. */
  String definesAsHeader() {
    StringBuilder header = new StringBuilder();
    new TreeMap<>(defines)
        .forEach(
            (name, value) ->
                header.append("#define ").append(name).append(' ').append(value).append('\n'));
    return header.toString();
  }

  /** Generated code gets no option that changes its arithmetic or its linking. */
  List<String> optionsFor(KernelFile file) {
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

  boolean links(KernelFile file) {
    return file.handWritten() == null
        ? file.deviceLink()
        : RELOCATABLE.matcher(String.join(" ", options)).matches();
  }
}
