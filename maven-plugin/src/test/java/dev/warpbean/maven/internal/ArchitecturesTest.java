package dev.warpbean.maven.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitecturesTest {
  private static final List<String> KNOWN =
      List.of("sm_52", "sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_121", "sm_120");

  @Test
  void theDefaultIsEveryMajorOnePlusPtx() throws BuildException {
    assertThat(Architectures.parse("all-major", KNOWN))
        .hasToString("sm_75, sm_80, sm_90, sm_100, sm_120, compute_120");
  }

  @Test
  void aListNamesMachineCodeAndPtx() throws BuildException {
    assertThat(Architectures.parse(" sm_90a,\n compute_80 ", KNOWN).arguments())
        .containsExactly(
            "-gencode=arch=compute_90a,code=sm_90a", "-gencode=arch=compute_80,code=compute_80");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_91", "sm_52", "90", "", "sm_90;rm"})
  void anUnknownOneListsTheKnown(String setting) {
    assertThatThrownBy(() -> Architectures.parse(setting, KNOWN))
        .isInstanceOf(BuildException.class)
        .hasMessageContaining("[75, 80, 86, 90, 100, 120, 121]");
  }
}
