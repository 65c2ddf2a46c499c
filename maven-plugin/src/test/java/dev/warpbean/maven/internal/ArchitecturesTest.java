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
    Settings settings = Settings.of(Architectures.parse(" sm_90a,\n compute_80 ", KNOWN));
    assertThat(new NvccCall(settings, List.of(), false).toFatbin())
        .endsWith(
            "--image3=kind=elf,sm=90a,file=sm_90a.cubin",
            "--image3=kind=ptx,sm=80,file=compute_80.ptx");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_91", "sm_52", "sm_80a", "sm_90f", "90", "", "sm_90;rm"})
  void anUnknownOneListsTheKnown(String setting) {
    assertThatThrownBy(() -> Architectures.parse(setting, KNOWN))
        .isInstanceOf(BuildException.class)
        .hasMessageContaining("[75, 80, 86, 90, 100, 120, 121]");
  }
}
