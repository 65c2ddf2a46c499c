package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes one file's fatbin in a folder of its own. Its architectures may be compiled at once. */
final class Compilation implements AutoCloseable {
  /** nvlink notes its command line in its output, with the toolkit's absolute paths. */
  private static final Pattern LIBRARY_FOLDERS =
      Pattern.compile("(-arch sm_[^\\x00]*? )(-L [^\\x00]*)(?= -cpu-arch )");

  /** Untrue of a generated kernel, whose stack {@link RecursionStacks} works out. */
  private static final Pattern UNKNOWN_STACK =
      Pattern.compile("(?m)^.*Stack size for entry function .* cannot be statically determined$");

  private final Nvcc nvcc;
  private final KernelFile file;
  private final NvccCall call;
  private final NvccMessages messages;
  private final Path work;
  private final ResidentBlocks residentBlocks;

  /** Then ptxas runs for every architecture, for its frames. */
  private final boolean recurses;

  private final Map<String, String> logs = new ConcurrentHashMap<>();
  private final Map<String, BuildException> failures = new ConcurrentHashMap<>();

  Compilation(Nvcc nvcc, NvccCall call, NvccMessages messages) throws IOException {
    this.nvcc = nvcc;
    this.file = messages.file();
    this.call = call;
    this.messages = messages;
    this.residentBlocks = new ResidentBlocks(file.kernels());
    this.recurses = !file.callDepths().isEmpty();
    this.work = Files.createTempDirectory("warpbean");
  }

  void stage() throws IOException {
    messages.sources().copyTo(work);
    Files.writeString(
        work.resolve(NvccCall.SOURCE), NvccCall.including(messages.sources().sourceName()));
    Files.writeString(work.resolve(NvccCall.DEFINES), call.settings().definesAsHeader());
    // ptxas puts each source's date into the line information.
    for (Path copy : Folders.contents(work)) {
      Files.setLastModifiedTime(copy, FileTime.fromMillis(0));
    }
  }

  /** Any failure waits for {@link #finish}. */
  void compile(String number) throws IOException {
    try {
      if (failures.isEmpty()) {
        logs.put(number, run(number, recurses || call.architectures().needsPtxas(number)));
      }
    } catch (BuildException e) {
      failures.put(number, e);
    }
  }

  /** Once all architectures are done. Only a whole entry ever has its name. */
  void finish(CacheEntry entry, Consumer<String> info) throws BuildException, IOException {
    List<String> numbers = call.architectures().numbers();
    for (String number : numbers) {
      BuildException failure = failures.get(number);
      if (failure != null) {
        throw explained(failure, number);
      }
    }
    String log = numbers.stream().map(logs::get).collect(Collectors.joining("\n"));
    RecursionStacks stacks = new RecursionStacks();
    for (String number : recurses ? numbers : List.<String>of()) {
      stacks.add(
          file, Ptx.read(work.resolve(NvccCall.ptx(number))), requireNonNull(logs.get(number)));
    }
    List<String> tooDeep =
        UsageAdvice.forKernelsOf(file, log, stacks).stream()
            .flatMap(kernel -> kernel.stackError().stream())
            .toList();
    if (!tooDeep.isEmpty()) {
      throw new BuildException("Cannot compile " + file.name() + ". " + String.join("\n", tooDeep));
    }
    nvcc.runTool("fatbinary", call.toFatbin(), work);
    List<String> warnings = new ArrayList<>();
    residentBlocks.explain(numbers, info, warnings::add);
    for (String number : numbers) {
      String said = ResourceUsage.without(requireNonNull(logs.get(number)));
      warnings.add(
          messages.translate(recurses ? UNKNOWN_STACK.matcher(said).replaceAll("") : said, work));
    }
    entry.fill(
        partial -> {
          Files.copy(work.resolve(NvccCall.FATBIN), partial.fatbin());
          Files.writeString(partial.log(), log);
          Files.writeString(partial.stacks(), stacks.asStampLines());
          Files.writeString(
              partial.warnings(),
              warnings.stream().distinct().collect(Collectors.joining("\n")).strip());
          Files.writeString(
              partial.signatures(),
              file.handWritten() == null
                  ? ""
                  : Ptx.read(work.resolve(NvccCall.ptx(numbers.get(0)))).signatures());
          for (String number : numbers) {
            Files.copy(work.resolve(NvccCall.ptx(number)), partial.ptx(number));
          }
        });
  }

  @Override
  public void close() throws IOException {
    Folders.delete(work);
  }

  private String run(String number, boolean machineCode) throws BuildException, IOException {
    StringBuilder log = new StringBuilder(makePtx(number));
    for (List<String> command :
        machineCode ? call.toMachineCode(number) : List.<List<String>>of()) {
      log.append('\n').append(nvcc.run(command, work));
    }
    if (machineCode && call.links()) {
      blankLibraryFolders(work.resolve(NvccCall.cubin(number)));
    }
    return log.toString();
  }

  /** Also PTX that ptxas has refused is made portable, so that its errors find their source. */
  private String makePtx(String number) throws BuildException, IOException {
    Path ptx = work.resolve(NvccCall.ptx(number));
    try {
      return nvcc.run(call.toPtx(number), work);
    } finally {
      if (Files.exists(ptx)) {
        Ptx portable = Ptx.read(ptx).portable(work.getFileName().toString());
        Files.writeString(ptx, residentBlocks.fit(portable, number).text());
      }
    }
  }

  /** Spaces keep every offset in the file. */
  private static void blankLibraryFolders(Path cubin) throws IOException {
    String blanked =
        LIBRARY_FOLDERS
            .matcher(Files.readString(cubin, ISO_8859_1))
            .replaceAll(found -> "$1" + " ".repeat(found.group(2).length()));
    Files.writeString(cubin, blanked, ISO_8859_1);
  }

  private BuildException explained(BuildException failure, String number) throws IOException {
    String output = String.valueOf(failure.getMessage());
    String message =
        "Cannot compile "
            + file.name()
            + " for sm_"
            + number
            + ". "
            + messages.translate(ResourceUsage.without(output), work);
    Remedies remedies = new Remedies(call.settings(), messages.sources(), nvcc, this::compiles);
    return new BuildException(
        message + remedies.of(output, number).map(remedy -> "\n" + remedy).orElse(""), failure);
  }

  private boolean compiles(String number) throws IOException {
    try {
      run(number, true);
      return true;
    } catch (BuildException stillFails) {
      return false;
    }
  }
}
