package dev.warpbean.maven.internal;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @ParameterizedTest
  @CsvSource({
    "-I/opt/include, <includeDirectories>",
    "-isystem, <includeDirectories>",
    "--pre-include=a.h, <includeDirectories>",
    "--options-file=more, <options>",
    "-arch=sm_80, <architectures>",
    "-gencode, <architectures>",
    "-dc, -rdc=true",
    "-Xptxas -O1, its own <option>"
  })
  void anOptionThatCannotWorkIsRefusedWithItsRemedy(String option, String remedy) {
    assertThatThrownBy(() -> Options.check(List.of(option), Map.of(), Spelling.MAVEN))
        .isInstanceOf(BuildException.class)
        .hasMessageContainingAll(option, remedy);
  }

  @Test
  void ordinaryOnesPass() {
    assertThatNoException()
        .isThrownBy(
            () ->
                Options.check(
                    List.of(
                        "-Xptxas=-v,-O1",
                        "-G",
                        "-DSIZE=2",
                        "--use_fast_math",
                        "-diag-suppress",
                        "177"),
                    Map.of("NVCC_PREPEND_FLAGS", "-ccbin=g++-12"),
                    Spelling.MAVEN));
  }

  @Test
  void theEnvironmentCannotMakeJavaInexact() {
    assertThatThrownBy(
            () ->
                Options.check(
                    List.of(), Map.of("NVCC_APPEND_FLAGS", "-O3 --use_fast_math"), Spelling.MAVEN))
        .hasMessageContainingAll("NVCC_APPEND_FLAGS", "Move that to <options>");
  }
}
