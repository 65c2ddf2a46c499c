package dev.warpbean.maven.internal;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
  public Settings checked(Spelling spelling) throws BuildException {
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
    Options.check(options, System.getenv(), spelling);
    if (hostCompiler != null && !Files.exists(hostCompiler)) {
      throw new BuildException(
          spelling.name("hostCompiler")
              + " is "
              + hostCompiler
              + ", which is not there. Give its whole path.");
    } else if (hostCompiler != null && hostCompiler.toString().matches(".*[$`\"].*")) {
      throw new BuildException(
          spelling.name("hostCompiler")
              + " is "
              + hostCompiler
              + ". Give a path without $, ` or \" in it.");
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
}
