package dev.warpbean.benchmarks;

import dev.warpbean.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes, for each benchmark kernel, one that only calls it, and so gets its code from a class
 * file.
 */
public final class FromJar {
  private static final Pattern KERNEL =
      Pattern.compile("(@GpuKernel(?:\\([^;]*?\\))?\\s+static void (\\w+)\\(([^)]*)\\)) \\{");

  private FromJar() {}

  /** Takes the folder of the main sources, the folder for the classes, and nvcc's architectures. */
  public static void main(String[] args) throws Exception {
    for (Class<?> owner : owners()) {
      compile(owner, Path.of(args[0]), Path.of(args[1]));
    }
    Tools.buildFatbins(Path.of(args[1]), args[2]);
  }

  static List<Class<?>> owners() {
    return Arrays.stream(KernelSet.values())
        .flatMap(set -> set.kernels().stream())
        .<Class<?>>map(kernel -> kernel.recipe().getDeclaringClass())
        .distinct()
        .toList();
  }

  static void compile(Class<?> owner, Path sources, Path folder) throws IOException {
    String source = Files.readString(sources.resolve(owner.getName().replace('.', '/') + ".java"));
    String name = owner.getSimpleName() + Kernel.FROM_JAR;
    String kernels =
        KERNEL
            .matcher(source)
            .results()
            .map(
                kernel ->
                    "%s { %s.%s(%s); }%n"
                        .formatted(
                            kernel.group(1),
                            owner.getSimpleName(),
                            kernel.group(2),
                            kernel.group(3).replaceAll("[^,]*\\s(\\w+)", "$1")))
            .collect(Collectors.joining());
    // Their blocks may be given by private constants.
    String constants =
        source
            .lines()
            .filter(line -> line.matches("  private static final int \\w+ = .*;"))
            .collect(Collectors.joining("\n"));
    String head =
        source
            .lines()
            .filter(line -> line.matches("(package|import) .*"))
            .collect(Collectors.joining("\n"));
    Tools.javac(
        Files.writeString(
            Files.createDirectories(folder).resolve(name + ".java"),
            "%s import static %s.*; final class %s {%n%s}%n"
                .formatted(head, owner.getName(), name, constants + kernels)));
  }
}
