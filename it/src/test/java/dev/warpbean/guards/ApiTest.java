package dev.warpbean.guards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.runtime.Device;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.revapi.API;
import org.revapi.AnalysisContext;
import org.revapi.AnalysisResult;
import org.revapi.CompatibilityType;
import org.revapi.Difference;
import org.revapi.DifferenceSeverity;
import org.revapi.Report;
import org.revapi.Revapi;
import org.revapi.base.CollectingReporter;
import org.revapi.base.FileArchive;
import org.revapi.java.JavaApiAnalyzer;
import org.revapi.java.spi.JavaMethodElement;

/** Revapi holds the public jars against each release. */
class ApiTest {
  /** These link and compile, but change what a released program means. */
  private static final Set<String> CHANGES_OF_MEANING =
      Set.of(
          "java.method.defaultValueChanged",
          "java.method.defaultValueRemoved",
          "java.field.constantValueChanged",
          "java.field.enumConstantOrderChanged");

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(Releases.ALL)
  void nothingThatWasReleasedBreaks(Path release) throws Exception {
    API old = api(jarsOf(release));
    API today = api(List.of(jarOf(GpuKernel.class), jarOf(Device.class), jarOf(Algorithms.class)));
    Revapi revapi =
        Revapi.builder()
            .withAnalyzers(JavaApiAnalyzer.class)
            .withReporters(CollectingReporter.class)
            .build();
    try (AnalysisResult result =
        revapi.analyze(AnalysisContext.builder(revapi).withOldAPI(old).withNewAPI(today).build())) {
      result.throwIfFailed();
      List<String> breaks = new ArrayList<>();
      for (Report report :
          result.getExtensions().getFirstExtension(CollectingReporter.class, null).getReports()) {
        report.getDifferences().stream()
            .filter(
                found ->
                    !isInternal(found)
                        && !asksNothingOfUsers(found, report)
                        && !keepsUnrollInClassFiles(found, report)
                        && breaks(found))
            .forEach(
                found ->
                    breaks.add(
                        (report.getOldElement() == null
                                ? report.getNewElement()
                                : report.getOldElement())
                            + ": "
                            + found.description
                            + " ["
                            + found.code
                            + "]\n"));
      }
      assertThat(breaks).isEmpty();
    }
  }

  /** Revapi lets a record gain a component, which breaks a pattern that takes it apart. */
  @ParameterizedTest
  @MethodSource(Releases.ALL)
  void recordsKeepTheirComponents(Path release) throws Exception {
    List<Path> jars = jarsOf(release);
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    List<String> records = new ArrayList<>();
    try (URLClassLoader old =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      for (Path jar : jars) {
        for (String name : classesOutsideInternal(jar)) {
          Class<?> type = old.loadClass(name);
          if (type.isRecord() && java.lang.reflect.Modifier.isPublic(type.getModifiers())) {
            records.add(name);
            assertThat(Arrays.toString(Class.forName(name).getRecordComponents()))
                .as(name)
                .isEqualTo(Arrays.toString(type.getRecordComponents()));
          }
        }
      }
    }
    assertThat(records).contains("dev.warpbean.runtime.MemoryUsage", "dev.warpbean.device.Float4");
  }

  /** The first release had no algorithms. */
  private static List<Path> jarsOf(Path release) {
    List<String> names =
        release.endsWith("r1")
            ? List.of("annotations", "runtime")
            : List.of("annotations", "runtime", "algorithms");
    return names.stream().map(name -> release.resolve(name + ".jar")).toList();
  }

  private static List<String> classesOutsideInternal(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.endsWith(".class") && !name.contains("/internal/"))
          .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
          .toList();
    }
  }

  private static boolean isInternal(Difference difference) {
    return difference.attachments.getOrDefault("package", "").matches(".*\\.internal(\\..*)?");
  }

  /** Revapi counts an annotation's new member with a default, and a sealed class's new method. */
  private static boolean asksNothingOfUsers(Difference difference, Report report) {
    return difference.code.equals("java.method.abstractMethodAdded")
        && report.getNewElement() instanceof JavaMethodElement added
        && (added.getDeclaringElement().getDefaultValue() != null
            || added
                .getDeclaringElement()
                .getEnclosingElement()
                .getModifiers()
                .contains(Modifier.SEALED));
  }

  /** The two changes that let a library have it. Each use that compiled still means the same. */
  private static boolean keepsUnrollInClassFiles(Difference difference, Report report) {
    return String.valueOf(report.getOldElement()).equals("@interface dev.warpbean.Unroll")
        && difference
            .description
            .replaceAll("java\\.lang\\.annotation\\.\\w+\\.", "")
            .matches(
                ".* from '(SOURCE' to 'CLASS|\\{LOCAL_VARIABLE}' to '\\{LOCAL_VARIABLE,"
                    + " TYPE_USE})'\\.");
  }

  private static boolean breaks(Difference difference) {
    return CHANGES_OF_MEANING.contains(difference.code)
        || difference
            .attachments
            .getOrDefault("annotationType", "")
            .matches("java\\.lang\\.annotation\\.(Target|Retention)")
        || difference.classification.get(CompatibilityType.SOURCE) == DifferenceSeverity.BREAKING
        || difference.classification.get(CompatibilityType.BINARY) == DifferenceSeverity.BREAKING;
  }

  private API api(List<Path> jars) throws Exception {
    return API.of(jars.stream().map(jar -> new FileArchive(jar.toFile())).toList())
        .supportedBy(
            new FileArchive(jarOf(NullMarked.class).toFile()),
            new FileArchive(
                jarOf(Class.forName("jcuda.Pointer", false, getClass().getClassLoader())).toFile()))
        .build();
  }

  /** Before the package phase, a module is a folder. */
  private Path jarOf(Class<?> type) throws Exception {
    Path place = Releases.placeOf(type);
    if (!Files.isDirectory(place)) {
      return place;
    }
    Path jar = folder.resolve(type.getSimpleName() + ".jar");
    assertThat(
            ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", place.toString(), "."))
        .isZero();
    return jar;
  }
}
