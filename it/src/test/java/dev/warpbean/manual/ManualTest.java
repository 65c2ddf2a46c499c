package dev.warpbean.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the README and the pages in docs true to the code. */
class ManualTest {
  private static final Path ROOT = Path.of("..");

  static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>(filesIn(ROOT.resolve("docs"), ".md"));
    pages.add(ROOT.resolve("README.md"));
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pages")
  void aSampleComesBeforeAnySectionOrTable(Path page) throws IOException {
    assertThat(
            Files.readAllLines(page).stream()
                .filter(line -> line.matches("(```|## |\\||- ).*"))
                .findFirst()
                .orElseThrow())
        .isIn("```java", "```xml", "```kotlin");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachParagraphOfJavaIsInASourceThatIsCompiled(Path page) throws IOException {
    assertSamplesAreIn(page, "java", filesIn(Path.of("src"), ".java"));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachParagraphOfXmlIsInAPomThatIsBuilt(Path page) throws IOException {
    assertSamplesAreIn(page, "xml", filesIn(Path.of("src", "it"), "pom.xml"));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachParagraphOfKotlinIsInAGradleBuildThatIsRun(Path page) throws IOException {
    assertSamplesAreIn(page, "kotlin", filesIn(Path.of("src", "gradle"), ".kts"));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void eachLinkLeadsToAFileAndToItsHeading(Path page) throws IOException {
    String prose = Files.readString(page).replaceAll("(?s)```.*?```|`[^`]*`", "");
    for (String link : found("\\]\\((?!https?:)([^)\\s]+)\\)", prose)) {
      String[] parts = link.split("#");
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      assertThat(target).as(link).exists();
      if (parts.length > 1) {
        assertThat(found("(?m)^#+ (.*)$", Files.readString(target)))
            .as(link)
            .map(ManualTest::anchor)
            .contains(parts[1]);
      }
    }
  }

  private static void assertSamplesAreIn(Path page, String language, List<Path> files)
      throws IOException {
    StringBuilder sources = new StringBuilder();
    for (Path file : files) {
      sources.append(bare(Files.readString(file)));
    }
    String built =
        sources
            .toString()
            .replace("@project.version@", System.getProperty("project.version"))
            .replace("@compiler-plugin.version@", System.getProperty("compiler-plugin.version"));
    assertThat(found("(?s)```" + language + "\\R(.*?)```", Files.readString(page)))
        .flatMap(sample -> List.of(sample.split("\\R\\R")))
        .filteredOn(paragraph -> !built.contains(bare(paragraph)))
        .as("samples in %s that the build does not hold", page)
        .isEmpty();
  }

  private static String bare(String code) {
    return code.replaceAll("(?<!:)//.*|<!--.*?-->|\\s", "");
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static List<String> found(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static List<Path> filesIn(Path folder, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }
}
