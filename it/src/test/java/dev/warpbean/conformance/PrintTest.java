package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Printed text is Java's own. */
class PrintTest extends OnDevice {
  private static final String UNIT = "µm";

  private final PrintTestKernels kernels = PrintTestKernels.on(DEVICE);

  @GpuKernel
  static void everything(int i, long l, float f, double d, Thread.State state) {
    System.out.println();
    System.out.print(i + state.name());
    System.out.print((char) (i + 'a'));
    System.out.println(f);
    System.out.println(
        "i="
            + i++
            + ", then "
            + i
            + "\t\""
            + (byte) l
            + "\" \\ %d "
            + d
            + UNIT
            + (i > 0)
            + (short) -i);
    System.out.println(i + l + " is a sum, " + i + l + " is not; " + (i > 1 ? "big" : "small"));
    System.out.printf("%5d|%-8.3f|%x|%e|%s|%c|%b|%s%n", i, f, l, d, state, 'é', false, "text " + i);
    System.out.format("%s %x%n", new Complex(f, i), (byte) -1);
  }

  @Test
  void textMatchesPlainJava() {
    String expected = printedBy(() -> everything(1, -1L << 40, 0.1f, 1e-310, Thread.State.BLOCKED));
    assertThat(
            printedBy(
                () -> {
                  kernels.everything(ONE, 1, -1L << 40, 0.1f, 1e-310, Thread.State.BLOCKED);
                  DEVICE.synchronize();
                }))
        .isEqualTo(expected)
        .contains("Complex[re=0.1, im=2.0] ff");
  }

  @GpuKernel
  static void lines(int each, int[] cells) {
    for (int line = 0; line < each; line++) {
      System.out.println(GlobalIdx.x() * each + line + cells[line / 1000]);
    }
  }

  @Test
  void everyThreadsLinesArriveOnce() {
    String text = printedBy(() -> kernels.lines(Launch.grid(5).block(50), 4, new int[1]));
    assertThat(text.lines().mapToInt(Integer::parseInt).sorted().toArray())
        .containsExactly(IntStream.range(0, 1000).toArray());
    assertThat(printedBy(DEVICE::synchronize)).isEmpty();
  }

  @Test
  void whatCameBeforeAFaultIsPrintedAndNothingAfter() {
    assertThat(
            printedBy(() -> assertOutOfBounds(() -> kernels.lines(ONE, 1500, new int[1]), 1, 1))
                .lines())
        .hasSize(1000)
        .endsWith("999");
  }

  @GpuKernel
  static void badFormat(float value) {
    System.out.printf("%d", value);
  }

  @Test
  void aBadFormatIsAFault() {
    assertFailsLikeJava(
        () -> {
          kernels.badFormat(ONE, 1);
          DEVICE.synchronize();
        },
        () -> badFormat(1));
  }

  @Test
  void overflowIsReported() {
    List<String> warnings = new ArrayList<>();
    Logger logger = Logger.getLogger("dev.warpbean");
    logger.setFilter(record -> !warnings.add(record.getMessage()));
    System.setProperty("warpbean.printBufferBytes", "1000");
    try (Stream stream = DEVICE.newStream()) {
      long printed =
          printedBy(() -> PrintTestKernels.on(stream).lines(ONE, 100, new int[1])).lines().count();
      if (DEVICE.isGpu()) {
        assertThat(printed).isEqualTo(31);
        assertThat(warnings)
            .singleElement()
            .asString()
            .contains("the last 69 prints were lost", "warpbean.printBufferBytes");
      } else {
        assertThat(printed).isEqualTo(100);
      }
      assertThat(printedBy(() -> PrintTestKernels.on(stream).lines(ONE, 2, new int[1])).lines())
          .containsExactly("0", "1");
    } finally {
      System.clearProperty("warpbean.printBufferBytes");
      logger.setFilter(null);
    }
  }
}
