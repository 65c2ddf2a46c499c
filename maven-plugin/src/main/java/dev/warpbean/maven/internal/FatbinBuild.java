package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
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
    String shared = nvcc.version() + Folders.fingerprint(userHeaders);
    Map<KernelFile, Path> cached = new LinkedHashMap<>();
    for (KernelFile file : files) {
      cached.put(
          file,
          cache.resolve(
              Folders.hash((shared + call(file).commands() + file.sourceHash()).getBytes(UTF_8))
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
    for (Path old : Folders.contents(cache)) {
      if (!cached.containsValue(old)
          && !old.equals(cache)
          && cached.values().stream().map(FatbinBuild::signaturesOf).noneMatch(old::equals)) {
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
      stageSource(file, work);
      Folders.copy(userHeaders, work.resolve(NvccCall.USER_HEADERS));
      for (List<String> command : call(file).commands()) {
        String output = nvcc.run(command, work);
        if (!output.isEmpty()) {
          warning.accept("nvcc on " + file.name() + ":\n" + output);
        }
      }
      Files.writeString(
          signaturesOf(fatbin),
          file.handWritten() == null
              ? ""
              : PtxSignatures.of(
                  new String(Files.readAllBytes(work.resolve(NvccCall.PTX)), UTF_8)));
      Path partial =
          Files.copy(
              work.resolve(NvccCall.OUTPUT),
              fatbin.resolveSibling(fatbin.getFileName() + ".partial"),
              StandardCopyOption.REPLACE_EXISTING);
      return Files.move(partial, fatbin, StandardCopyOption.ATOMIC_MOVE);
    } catch (BuildException e) {
      throw new BuildException(
          "Cannot compile "
              + Objects.requireNonNullElse(file.handWritten(), file.file(".cu"))
              + ". "
              + e.getMessage(),
          e);
    } finally {
      for (Path leftover : Folders.contents(work)) {
        Files.delete(leftover);
      }
    }
  }

  private static void stageSource(KernelFile file, Path work) throws IOException {
    Path original = file.handWritten();
    if (original == null) {
      Folders.copy(file.folder().resolve("warpbean"), work.resolve("warpbean"));
      Files.copy(file.file(".cu"), work.resolve(NvccCall.SOURCE));
      return;
    }
    // Through an include, nvcc's messages and Nsight name the file itself, and its own includes
    // resolve.
    Path root = original;
    for (int depth = Path.of(file.name()).getNameCount(); depth > 0; depth--) {
      root = requireNonNull(root.getParent());
    }
    Folders.copy(root, work.resolve(NvccCall.HAND_WRITTEN));
    Files.writeString(
        work.resolve(NvccCall.SOURCE),
        "#include \"" + NvccCall.HAND_WRITTEN + "/" + file.name() + ".cu\"\n");
  }

  private static Path signaturesOf(Path fatbin) {
    return fatbin.resolveSibling(fatbin.getFileName() + ".signatures");
  }

  private NvccCall call(KernelFile file) {
    return new NvccCall(
        file.deviceLink() ? architectures.asMachineCode() : architectures,
        file.deviceLink(),
        file.handWritten() != null);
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
            Files.readString(signaturesOf(fatbin)));
    Folders.writeIfChanged(file.file(".fatbin"), image);
    Folders.writeIfChanged(file.file(".stamp"), stamp.getBytes(UTF_8));
    return fatbin;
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
}
