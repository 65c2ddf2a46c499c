package dev.warpbean.maven.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The main class of the plugin's jar, for Gradle and other builds. It uses nothing of Maven. */
public final class CommandLine {
  private static final String USAGE =
      """
      Usage: java -jar cuda-maven-plugin.jar --classes=DIR --output=DIR --work=DIR [SETTINGS]
      Runs nvcc on the kernels that Warpbean's processor has left among javac's classes.

        --classes=DIR             what javac wrote
        --output=DIR              gets the fatbins; put it on the class path, or into the jar
        --work=DIR                keeps the cache, and the report of each kernel's resources
        --sourceDirectory=DIR     hand-written .cu files and headers; default src/main/cuda
        --javaDirectories=DIR     * where messages find the Java files; default src/main/java
        --architectures=LIST      such as sm_80,sm_90,compute_90; default all-major
        --includeDirectories=DIR  * headers beside those, and those in src/main/cuda
        --defines=NAME=VALUE      * a macro
        --options=ARGUMENT        * an argument for nvcc
        --keep=LIST               ptx, sass or both, for the report
        --nvcc=FILE               the nvcc to run, if not the first that is found
        --hostCompiler=FILE       the C++ compiler whose preprocessor it uses
        --threads=N               runs of nvcc at once; default one for each core
        --timeout=SECONDS         for each run; default 600
        --ifMissing=warn          without nvcc, builds no fatbins and passes
        --skip                    builds no fatbins

      Those with * can be repeated. Of the others, the last counts.
      """;

  private static final List<String> NAMES =
      Pattern.compile("(?m)^  (--\\w+)")
          .matcher(USAGE)
          .results()
          .map(line -> line.group(1))
          .toList();
  private static final String MAIN_CUDA = "src/main/cuda";
  private static final int FAILED = 1;
  private static final int MISUSED = 2;

  private final Map<String, List<String>> values = new HashMap<>();

  private CommandLine(List<String> arguments) throws BuildException {
    for (String argument : arguments) {
      String[] parts = (argument.equals("--skip") ? "--skip=true" : argument).split("=", 2);
      if (!NAMES.contains(parts[0])) {
        throw new BuildException(
            "There is no setting "
                + parts[0]
                + ". The settings are "
                + String.join(", ", NAMES)
                + ".");
      } else if (parts.length == 1 || parts[1].isEmpty()) {
        throw new BuildException(parts[0] + " needs a value, after =.");
      }
      values.computeIfAbsent(parts[0].substring(2), name -> new ArrayList<>()).add(parts[1]);
    }
  }

  public static void main(String[] arguments) {
    System.exit(run(List.of(arguments), System.out::println, System.err::println));
  }

  /** Returns the exit status. */
  public static int run(List<String> arguments, Consumer<String> out, Consumer<String> err) {
    if (arguments.contains("--help")) {
      out.accept(USAGE);
      return 0;
    }
    NvccStep step = null;
    try {
      CommandLine line = new CommandLine(arguments);
      step =
          new NvccStep(
              Spelling.COMMAND_LINE,
              line.parameters(),
              line.places(),
              out,
              text -> err.accept("warning: " + text));
      requireProcessed(step);
      step.run();
      return 0;
    } catch (BuildException e) {
      err.accept(
          "error: " + e.getMessage() + (step == null ? " --help describes the settings." : ""));
    } catch (InvalidPathException e) {
      err.accept("error: " + NvccStep.explain(e));
    } catch (IOException e) {
      err.accept("error: Cannot build the fatbins: " + e);
    }
    return step == null ? MISUSED : FAILED;
  }

  private static void requireProcessed(NvccStep step) throws BuildException, IOException {
    Path classes = step.places().classes();
    if (UnprocessedClasses.hasNoClasses(classes)) {
      throw new BuildException(
          "--classes is "
              + classes
              + ", which has no classes. Run javac first, and name its output.");
    }
    List<String> unprocessed = UnprocessedClasses.in(classes, step.generatedFiles());
    if (!unprocessed.isEmpty()) {
      UnprocessedClasses.requireNotAllLocal(unprocessed);
      throw new BuildException(
          UnprocessedClasses.problem(unprocessed)
              + "Put dev.warpbean:warpbean-processor on javac's processor path. In Gradle, that is"
              + " an annotationProcessor dependency, or for tests a testAnnotationProcessor.");
    }
  }

  private NvccStep.Parameters parameters() throws BuildException {
    Map<String, String> macros = new TreeMap<>();
    for (String define : all("defines")) {
      String[] parts = define.split("=", 2);
      macros.put(parts[0], parts.length == 1 ? "1" : parts[1]);
    }
    String skip = last("skip").orElse("false");
    if (!skip.matches("true|false")) {
      throw new BuildException("--skip must be true or false, not \"" + skip + "\".");
    }
    return new NvccStep.Parameters(
        last("nvcc").map(CommandLine::path).orElse(null),
        last("hostCompiler").map(CommandLine::path).orElse(null),
        last("architectures").orElse(Architectures.ALL_MAJOR),
        includeDirectories(),
        macros,
        all("options"),
        last("keep").orElse(""),
        number("threads", "0"),
        number("timeout", NvccStep.DEFAULT_TIMEOUT),
        Boolean.parseBoolean(skip),
        last("ifMissing").orElse(NvccStep.FAIL));
  }

  /** Tests' kernels can include the main sources' headers, as in Maven. */
  private List<Path> includeDirectories() {
    List<Path> folders = new ArrayList<>(paths(List.of(MAIN_CUDA)));
    folders.removeIf(folder -> !Files.isDirectory(folder));
    folders.addAll(paths(all("includeDirectories")));
    return folders;
  }

  private NvccStep.Places places() throws BuildException {
    Path classes = folder("classes");
    Path output = folder("output");
    Path work = folder("work");
    // The step empties these two, so their names are ones that no other folder has.
    return new NvccStep.Places(
        paths(values.getOrDefault("javaDirectories", List.of("src/main/java"))),
        path(last("sourceDirectory").orElse(MAIN_CUDA)),
        classes,
        output,
        work.resolve("warpbean-cache"),
        work.resolve("warpbean-report"));
  }

  private Path folder(String name) throws BuildException {
    Path folder =
        path(last(name).orElseThrow(() -> new BuildException("--" + name + "=DIR is required.")));
    if (Files.isRegularFile(folder)) {
      throw new BuildException(
          "--" + name + " is " + folder + ", which is a file and not a folder.");
    }
    return folder;
  }

  private int number(String name, String unset) throws BuildException {
    String text = last(name).orElse(unset);
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new BuildException("--" + name + " must be a whole number, not \"" + text + "\".", e);
    }
  }

  private List<String> all(String name) {
    return values.getOrDefault(name, List.of());
  }

  private Optional<String> last(String name) {
    return all(name).stream().reduce((earlier, later) -> later);
  }

  private static List<Path> paths(List<String> names) {
    return names.stream().map(CommandLine::path).toList();
  }

  private static Path path(String name) {
    return Path.of(name).toAbsolutePath().normalize();
  }
}
