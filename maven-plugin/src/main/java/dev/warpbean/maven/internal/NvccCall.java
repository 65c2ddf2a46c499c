package dev.warpbean.maven.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The commands that make one fatbin, in a folder that holds its sources. They are nvcc's own steps,
 * taken one by one so that the PTX can be {@linkplain Ptx#portable made portable} on the way.
 *
 * @param libraries a folder that the linker needs and would not look in
 */
record NvccCall(
    Settings settings,
    List<String> options,
    boolean links,
    boolean hasTiles,
    boolean lineInformation,
    @Nullable Path libraries) {
  static final String SOURCE = "kernels.cu";
  static final String DEFINES = "defines.h";
  static final String FATBIN = "kernels.fatbin";

  static NvccCall of(KernelFile file, Settings settings, Nvcc nvcc) {
    return new NvccCall(
        settings,
        Options.applyingTo(file, settings.options()),
        Options.links(file, settings.options()),
        file.kernels().values().stream().anyMatch(GeneratedKernel::isOfTiles),
        nvcc.takesLineInformation(),
        nvcc.unsearchedLibraries().orElse(null));
  }

  Architectures architectures() {
    Architectures wanted =
        links ? settings.architectures().asMachineCode() : settings.architectures();
    return hasTiles ? wanted.forTiles() : wanted;
  }

  /** The files here are named by the number of their architecture, such as {@code 90a}. */
  static String ptx(String number) {
    return "compute_" + number + ".ptx";
  }

  /**
   * The text of {@link #SOURCE}. Through an include, nvcc's messages and Nsight name the file
   * itself, and its own includes resolve. nvcc names static things after the first external
   * definition, or without one after the time.
   */
  static String including(String name) {
    return "int warpbean_module = 0;\n#include \"" + name + "\"\n";
  }

  List<String> toPtx(String number) {
    List<String> command =
        command("-ptx", "-arch=compute_" + number, "-o", ptx(number), "-include", DEFINES);
    IntStream.range(0, settings.includes().size())
        .forEach(i -> command.add("-I" + SourceFiles.includeFolder(i)));
    if (options.stream().noneMatch(option -> option.matches("--?std(=.*)?"))) {
      command.add("-std=c++17");
    }
    // Here ptxas only checks the syntax, and would call any -maxrregcount too big.
    command.add("-Xptxas=-w");
    command.add(SOURCE);
    return command;
  }

  List<List<String>> toMachineCode(String number) {
    String target = "-arch=sm_" + number;
    if (!links) {
      return List.of(command("-cubin", target, "-Xptxas=-v", "-o", cubin(number), ptx(number)));
    }
    // Relocatable code that has not been linked loads, but has no kernels in it. Neither has linked
    // code, unless nvlink is told to keep the kernels that no host code mentions.
    String unlinked = "unlinked_" + cubin(number);
    List<String> link =
        command(
            "-dlink",
            "-cubin",
            target,
            "-Xnvlink=-ignore-host-info,-v",
            "-o",
            cubin(number),
            unlinked,
            "-lcudadevrt");
    if (libraries != null) {
      link.add("-L" + libraries);
    }
    return List.of(command("-cubin", target, "-Xptxas=-v", "-o", unlinked, ptx(number)), link);
  }

  /** For {@code fatbinary}. */
  List<String> toFatbin() {
    List<String> command = new ArrayList<>(List.of("--create=" + FATBIN, "-64"));
    if (links) {
      command.add("-link");
    } else if (lineInformation) {
      command.add("--cmdline=--generate-line-info");
    }
    for (String target : architectures().targets()) {
      String number = Architectures.number(target);
      command.add(
          "--image3=kind="
              + (target.startsWith("sm_") ? "elf" : "ptx")
              + ",sm="
              + number
              + ",file="
              + (target.startsWith("sm_") ? cubin(number) : ptx(number)));
    }
    return command;
  }

  /** All that the commands can vary in. */
  String describe() {
    return List.of(
            including(""), toPtx("0"), toMachineCode("0"), toFatbin(), settings.definesAsHeader())
        .toString();
  }

  static String cubin(String number) {
    return "sm_" + number + ".cubin";
  }

  /** nvcc 12.9 would warn of sm_70 in every step, though the default includes it. */
  private List<String> command(String... own) {
    List<String> command = new ArrayList<>(List.of("-Wno-deprecated-gpu-targets"));
    if (lineInformation) {
      command.add("-lineinfo");
    }
    Path hostCompiler = settings.hostCompiler();
    if (hostCompiler != null) {
      command.addAll(List.of("-ccbin", hostCompiler.toAbsolutePath().toString()));
    }
    if (links && options.stream().noneMatch(option -> option.matches("-(rdc|-relocatable).*"))) {
      command.add("-rdc=true");
    }
    command.addAll(options);
    command.addAll(List.of(own));
    return command;
  }
}
