package dev.warpbean.maven.internal;

import java.util.ArrayList;
import java.util.List;

/** The nvcc runs that make one fatbin, in a folder that holds the source and all its headers. */
record NvccCall(Architectures architectures, boolean deviceLink, boolean withPtx) {
  static final String SOURCE = "kernels.cu";
  static final String OUTPUT = "kernels.fatbin";
  static final String PTX = "kernels.ptx";
  static final String HAND_WRITTEN = "cuda";
  static final String USER_HEADERS = "include";

  List<List<String>> commands() {
    List<String> compile = List.of("-std=c++17", "-lineinfo", "-I" + USER_HEADERS, SOURCE);
    if (withPtx) {
      List<String> ptx =
          new ArrayList<>(
              List.of(
                  "-ptx",
                  "-o",
                  PTX,
                  "-w",
                  "-arch=" + architectures.targets().get(0).replace("sm_", "compute_")));
      ptx.addAll(compile);
      return List.of(command(compile, "-fatbin", "-o", OUTPUT), ptx);
    } else if (!deviceLink) {
      return List.of(command(compile, "-fatbin", "-o", OUTPUT));
    }
    // A relocatable fatbin that has not been linked loads, but has no kernels in it. Neither has a
    // linked one, unless nvlink is told to keep the kernels that no host code mentions.
    return List.of(
        command(compile, "-dc", "-o", "kernels.o"),
        command(
            List.of("kernels.o", "-lcudadevrt"),
            "-dlink",
            "-Xnvlink=-ignore-host-info",
            "-fatbin",
            "-o",
            OUTPUT));
  }

  private List<String> command(List<String> inputs, String... action) {
    List<String> command = new ArrayList<>(List.of(action));
    command.addAll(architectures.arguments());
    command.addAll(inputs);
    return command;
  }
}
