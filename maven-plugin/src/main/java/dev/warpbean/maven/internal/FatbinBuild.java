package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Gives each kernel file a fatbin and a stamp, running nvcc only for inputs that it has not seen.
 *
 * @param userHeaders the folder of the project's own headers, which need not exist
 * @param cache keeps fatbins by their inputs, because javac rewrites its output after any edit
 */
public record FatbinBuild(
    Nvcc nvcc,
    Architectures architectures,
    Path userHeaders,
    Path cache,
    Consumer<String> info,
    Consumer<String> warning) {
  public void run(List<KernelFile> files) throws BuildException, IOException {
    Files.createDirectories(cache);
    String shared = nvcc.version() + fingerprint(userHeaders);
    Map<KernelFile, Path> cached = new LinkedHashMap<>();
    for (KernelFile file : files) {
      cached.put(
          file,
          cache.resolve(
              hash((shared + call(file).commands() + file.sourceHash()).getBytes(UTF_8))
                  + ".fatbin"));
    }
    ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      List<Future<Path>> builds = new ArrayList<>();
      cached.forEach(
          (file, fatbin) ->
              builds.add(
                  pool.submit(
                      () -> install(file, Files.exists(fatbin) ? fatbin : compile(file, fatbin)))));
      for (Future<Path> build : builds) {
        await(build);
      }
    } finally {
      pool.shutdownNow();
    }
    for (Path old : contents(cache)) {
      if (!cached.containsValue(old) && !old.equals(cache)) {
        Files.delete(old);
      }
    }
  }

  /**
   * nvcc hands paths to a shell of its own, which mangles some. So it works on copies, under plain
   * relative names, and only a finished fatbin is moved into the cache.
   */
  private Path compile(KernelFile file, Path fatbin) throws BuildException, IOException {
    info.accept("Compiling " + file.name() + " for " + call(file).architectures());
    Path work = Files.createTempDirectory("warpbean");
    try {
      Files.copy(file.file(".cu"), work.resolve(NvccCall.SOURCE));
      copy(file.folder().resolve("warpbean"), work.resolve("warpbean"));
      copy(userHeaders, work.resolve(NvccCall.USER_HEADERS));
      for (List<String> command : call(file).commands()) {
        String output = nvcc.run(command, work);
        if (!output.isEmpty()) {
          warning.accept("nvcc on " + file.name() + ":\n" + output);
        }
      }
      Path partial =
          Files.copy(
              work.resolve(NvccCall.OUTPUT),
              cache.resolve(file.name() + ".partial"),
              StandardCopyOption.REPLACE_EXISTING);
      return Files.move(partial, fatbin, StandardCopyOption.ATOMIC_MOVE);
    } catch (BuildException e) {
      throw new BuildException("Cannot compile " + file.file(".cu") + ". " + e.getMessage(), e);
    } finally {
      for (Path leftover : contents(work)) {
        Files.delete(leftover);
      }
    }
  }

  private NvccCall call(KernelFile file) {
    return new NvccCall(
        file.deviceLink() ? architectures.asMachineCode() : architectures, file.deviceLink());
  }

  /** The stamp is what the runtime checks the fatbin against. */
  private Path install(KernelFile file, Path fatbin) throws IOException {
    byte[] image = Files.readAllBytes(fatbin);
    CRC32C checksum = new CRC32C();
    checksum.update(image);
    String stamp =
        String.join(
            "\n",
            "architectures=" + call(file).architectures(),
            "bytes=" + image.length,
            "crc32c=" + Long.toHexString(checksum.getValue()),
            "format=1",
            "nvcc=" + nvcc.version(),
            "source=" + file.sourceHash(),
            "");
    writeIfChanged(file.file(".fatbin"), image);
    writeIfChanged(file.file(".stamp"), stamp.getBytes(UTF_8));
    return fatbin;
  }

  /** A new timestamp would make Maven rebuild the jar and all that depends on it. */
  private static void writeIfChanged(Path file, byte[] content) throws IOException {
    if (!Files.exists(file) || !Arrays.equals(content, Files.readAllBytes(file))) {
      Files.write(file, content);
    }
  }

  private static void await(Future<Path> build) throws BuildException, IOException {
    try {
      build.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BuildException("Interrupted while nvcc ran.", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof BuildException failure) {
        throw failure;
      }
      throw new IOException(e.getCause());
    }
  }

  private static String fingerprint(Path folder) throws IOException {
    StringBuilder fingerprint = new StringBuilder();
    for (Path file : contents(folder)) {
      if (Files.isRegularFile(file)) {
        fingerprint.append(folder.relativize(file)).append(hash(Files.readAllBytes(file)));
      }
    }
    return fingerprint.toString();
  }

  private static void copy(Path folder, Path target) throws IOException {
    for (Path file : contents(folder)) {
      if (Files.isRegularFile(file)) {
        Path copy = target.resolve(folder.relativize(file));
        Files.createDirectories(requireNonNull(copy.getParent()));
        Files.copy(file, copy);
      }
    }
  }

  /** Everything in a folder that may not exist, and the folder; each before its parent. */
  private static List<Path> contents(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(folder)) {
      return all.sorted(Comparator.reverseOrder()).toList();
    }
  }

  private static String hash(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JDK has SHA-256", e);
    }
  }
}
