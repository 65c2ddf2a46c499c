package dev.warpbean.maven.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitecturesTest {
  private static final List<String> KNOWN =
      List.of("sm_52", "sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_121", "sm_120");

  @Test
  void theDefaultIsEveryMajorOnePlusPtx() throws BuildException {
    assertThat(parse("all-major", KNOWN))
        .hasToString("sm_75, sm_80, sm_90, sm_100, sm_120, compute_120");
  }

  @Test
  void aListNamesMachineCodeAndPtx() throws BuildException {
    Settings settings =
        new Settings(parse(" sm_90a,\n compute_80 ", KNOWN), List.of(), Map.of(), List.of(), null);
    assertThat(new NvccCall(settings, List.of(), false, false, true, null).toFatbin())
        .endsWith(
            "--image3=kind=elf,sm=90a,file=sm_90a.cubin",
            "--image3=kind=ptx,sm=80,file=compute_80.ptx");
  }

  @Test
  void tilesGetHoppersOwnInstructions() throws BuildException {
    Settings settings =
        new Settings(
            parse("all-major,sm_90a,compute_90", KNOWN), List.of(), Map.of(), List.of(), null);
    assertThat(new NvccCall(settings, List.of(), false, true, true, null).architectures())
        .hasToString("sm_75, sm_80, sm_90a, sm_100, sm_120, compute_120, compute_90");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_91", "sm_52", "sm_80a", "sm_90f", "90", "", "sm_90;rm"})
  void anUnknownOneListsTheKnown(String setting) {
    assertThatThrownBy(() -> parse(setting, KNOWN))
        .isInstanceOf(BuildException.class)
        .hasMessageContaining("[75, 80, 86, 90, 90a, 100, 100a, 120, 120a, 121, 121a]");
  }

  @Test
  void familiesNeedAnNvccThatHasThem() throws BuildException {
    assertThat(parse("sm_100f", List.of("sm_100", "sm_103"))).hasToString("sm_100f");
    assertThatThrownBy(() -> parse("sm_100f", List.of("sm_100", "sm_120")))
        .hasMessageEndingWith("[100, 100a, 120, 120a].");
  }

  @Test
  void aCardThatThisNvccLacksGetsAdviceThatCanBeFollowed() {
    assertThatThrownBy(() -> parse("sm_52", KNOWN))
        .hasMessageContaining("Warpbean needs sm_70 or later");
    assertThatThrownBy(() -> parse("sm_70", KNOWN)).hasMessageContaining("an nvcc of CUDA 12");
    assertThatThrownBy(() -> parse("sm_120", List.of("sm_70", "sm_90")))
        .hasMessageContaining("A later nvcc can; or name compute_90,");
    assertThatThrownBy(() -> parse("sm_91", List.of("sm_70", "sm_90")))
        .hasMessageNotContaining("later nvcc");
  }

  @Test
  void adviceToDropOldArchitecturesKeepsPtxForLaterCards() throws BuildException {
    assertThat(parse("sm_90,compute_75", KNOWN).from("80")).isEqualTo("sm_80,sm_90,compute_80");
    assertThat(parse("sm_75,compute_90", KNOWN).from("80")).isEqualTo("sm_80,compute_90");
  }

  private static Architectures parse(String setting, List<String> known) throws BuildException {
    return Architectures.parse(setting, known, Spelling.MAVEN);
  }
}
