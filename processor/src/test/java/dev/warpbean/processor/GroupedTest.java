package dev.warpbean.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class GroupedTest {
  private static String cuda(boolean grouped) throws IOException {
    Compilation built =
        Sources.compileCleanly(
            Sources.compiler(),
            Sources.demo(
                "@GpuReduce(grouped = "
                    + grouped
                    + ") static int add(int a, int b) { return a + b; }\n"
                    + "@GpuMap(reducedBy = \"add\") static int twice(int x) { return 2 * x; }"));
    return Sources.resource(built, "demo.Demo.cu");
  }

  @Test
  void onlyAClassThatAsksGetsTheKernelsForGroups() throws IOException {
    assertThat(cuda(false)).doesNotContain("group");
    assertThat(cuda(true))
        .contains(
            "addOfTwice_group_tables", "add_group_tables", "add_group_totals", "add_group_sort");
  }
}
