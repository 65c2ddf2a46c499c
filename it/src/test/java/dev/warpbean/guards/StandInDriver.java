package dev.warpbean.guards;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpbean.Tools;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** A libcuda.so.1 in a folder of its own, which runs generated C++ on the host. */
public final class StandInDriver {
  private static final Pattern KERNEL =
      Pattern.compile("__global__ void (?:__launch_bounds__\\(.*?\\) )?(\\w+)\\(");

  private final Path folder;

  public StandInDriver(Path folder) {
    Tools.require("g++");
    this.folder = folder;
  }

  /** For the chosen sources among some compiled classes. */
  public void buildFor(Path classes, Predicate<String> chosen) throws Exception {
    List<String> sources = copySources(classes).stream().filter(chosen).toList();
    for (String source : sources) {
      writeStandInFatbin(source.replaceFirst("cu$", ""));
    }
    buildDriver(sources);
  }

  /** As {@link Tools#runJava}, with the CUDA backend on this driver. */
  public String runJava(List<String> arguments) throws Exception {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-ea",
            "-Dwarpbean.device=cuda",
            "-cp",
            folder + File.pathSeparator + System.getProperty("java.class.path"));
    java.command().addAll(arguments);
    java.environment()
        .merge("LD_LIBRARY_PATH", folder.toString(), (others, own) -> own + ":" + others);
    return Tools.run(java.directory(folder.toFile()));
  }

  /** The driver only needs to tell one from another, so this test needs no nvcc. */
  private void writeStandInFatbin(String stem) throws IOException {
    Properties manifest = new Properties();
    try (InputStream in = Files.newInputStream(folder.resolve(stem + "manifest"))) {
      manifest.load(in);
    }
    byte[] image = (stem + "fatbin").getBytes(UTF_8);
    CRC32C checksum = new CRC32C();
    checksum.update(image);
    Files.write(folder.resolve(stem + "fatbin"), image);
    Files.writeString(
        folder.resolve(stem + "stamp"),
        "source=%s%nbytes=%d%ncrc32c=%x%narchitectures=sm_90%nnvcc=13.0%n"
            .formatted(manifest.getProperty("source"), image.length, checksum.getValue()));
  }

  void buildDriver(List<String> sources) throws Exception {
    List<String> units = new ArrayList<>(List.of("stand-in-driver.cpp"));
    for (String source : sources) {
      String unit = "kernels" + units.size() + ".cpp";
      Files.writeString(folder.resolve(unit), offeringKernelsOf(source));
      units.add(unit);
    }
    Tools.buildStandInDriver(folder, units);
  }

  /** Copies all that Warpbean stored under {@code root}. Gives the .cu files' paths from there. */
  List<String> copySources(Path root) throws IOException {
    List<String> sources = new ArrayList<>();
    try (Stream<Path> stored = Files.walk(root.resolve("META-INF/warpbean"))) {
      for (Path file : stored.filter(Files::isRegularFile).toList()) {
        String path = root.relativize(file).toString();
        Files.createDirectories(folder.resolve(path).getParent());
        Files.write(folder.resolve(path), Files.readAllBytes(file));
        if (path.endsWith(".cu")) {
          sources.add(path);
        }
      }
    }
    return sources;
  }

  private String offeringKernelsOf(String source) throws IOException {
    return """
    #define KERNEL_FILE "%s"
    #include "stand-in.h"
    namespace kernels {}
    using namespace kernels;
    #define OFFER(name) static int offer_##name = stand_in::add_kernel("%s", #name, name);
    """
            .formatted(source, source.replaceFirst("cu$", "fatbin"))
        + KERNEL
            .matcher(Files.readString(folder.resolve(source)))
            .results()
            .map(kernel -> "OFFER(" + kernel.group(1) + ")\n")
            .collect(Collectors.joining());
  }
}
