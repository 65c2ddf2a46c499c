package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Warp;
import dev.warpbean.runtime.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every shuffle, of every type, in whole, partial and masked warps. */
class ShuffleTest extends OnDevice {
  enum Direction {
    INDEX,
    UP,
    DOWN,
    XOR
  }

  enum Form {
    PLAIN,
    MASKED,
    SEGMENTED
  }

  enum Kind {
    BOOLEAN,
    BYTE,
    CHAR,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    RECORD
  }

  record Mixed(byte low, long all, char high) {}

  record Shuffle(Direction direction, Form form, int mask, int operand, int width) {
    boolean of(boolean v) {
      return switch (direction) {
        case INDEX ->
            form == Form.PLAIN
                ? Warp.shuffle(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffle(mask, v, operand)
                    : Warp.shuffle(mask, v, operand, width);
        case UP ->
            form == Form.PLAIN
                ? Warp.shuffleUp(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleUp(mask, v, operand)
                    : Warp.shuffleUp(mask, v, operand, width);
        case DOWN ->
            form == Form.PLAIN
                ? Warp.shuffleDown(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleDown(mask, v, operand)
                    : Warp.shuffleDown(mask, v, operand, width);
        case XOR ->
            form == Form.PLAIN
                ? Warp.shuffleXor(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleXor(mask, v, operand)
                    : Warp.shuffleXor(mask, v, operand, width);
      };
    }

    byte of(byte v) {
      return switch (direction) {
        case INDEX ->
            form == Form.PLAIN
                ? Warp.shuffle(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffle(mask, v, operand)
                    : Warp.shuffle(mask, v, operand, width);
        case UP ->
            form == Form.PLAIN
                ? Warp.shuffleUp(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleUp(mask, v, operand)
                    : Warp.shuffleUp(mask, v, operand, width);
        case DOWN ->
            form == Form.PLAIN
                ? Warp.shuffleDown(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleDown(mask, v, operand)
                    : Warp.shuffleDown(mask, v, operand, width);
        case XOR ->
            form == Form.PLAIN
                ? Warp.shuffleXor(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleXor(mask, v, operand)
                    : Warp.shuffleXor(mask, v, operand, width);
      };
    }

    char of(char v) {
      return switch (direction) {
        case INDEX ->
            form == Form.PLAIN
                ? Warp.shuffle(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffle(mask, v, operand)
                    : Warp.shuffle(mask, v, operand, width);
        case UP ->
            form == Form.PLAIN
                ? Warp.shuffleUp(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleUp(mask, v, operand)
                    : Warp.shuffleUp(mask, v, operand, width);
        case DOWN ->
            form == Form.PLAIN
                ? Warp.shuffleDown(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleDown(mask, v, operand)
                    : Warp.shuffleDown(mask, v, operand, width);
        case XOR ->
            form == Form.PLAIN
                ? Warp.shuffleXor(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleXor(mask, v, operand)
                    : Warp.shuffleXor(mask, v, operand, width);
      };
    }

    short of(short v) {
      return switch (direction) {
        case INDEX ->
            form == Form.PLAIN
                ? Warp.shuffle(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffle(mask, v, operand)
                    : Warp.shuffle(mask, v, operand, width);
        case UP ->
            form == Form.PLAIN
                ? Warp.shuffleUp(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleUp(mask, v, operand)
                    : Warp.shuffleUp(mask, v, operand, width);
        case DOWN ->
            form == Form.PLAIN
                ? Warp.shuffleDown(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleDown(mask, v, operand)
                    : Warp.shuffleDown(mask, v, operand, width);
        case XOR ->
            form == Form.PLAIN
                ? Warp.shuffleXor(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleXor(mask, v, operand)
                    : Warp.shuffleXor(mask, v, operand, width);
      };
    }

    int of(int v) {
      return switch (direction) {
        case INDEX ->
            form == Form.PLAIN
                ? Warp.shuffle(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffle(mask, v, operand)
                    : Warp.shuffle(mask, v, operand, width);
        case UP ->
            form == Form.PLAIN
                ? Warp.shuffleUp(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleUp(mask, v, operand)
                    : Warp.shuffleUp(mask, v, operand, width);
        case DOWN ->
            form == Form.PLAIN
                ? Warp.shuffleDown(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleDown(mask, v, operand)
                    : Warp.shuffleDown(mask, v, operand, width);
        case XOR ->
            form == Form.PLAIN
                ? Warp.shuffleXor(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleXor(mask, v, operand)
                    : Warp.shuffleXor(mask, v, operand, width);
      };
    }

    long of(long v) {
      return switch (direction) {
        case INDEX ->
            form == Form.PLAIN
                ? Warp.shuffle(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffle(mask, v, operand)
                    : Warp.shuffle(mask, v, operand, width);
        case UP ->
            form == Form.PLAIN
                ? Warp.shuffleUp(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleUp(mask, v, operand)
                    : Warp.shuffleUp(mask, v, operand, width);
        case DOWN ->
            form == Form.PLAIN
                ? Warp.shuffleDown(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleDown(mask, v, operand)
                    : Warp.shuffleDown(mask, v, operand, width);
        case XOR ->
            form == Form.PLAIN
                ? Warp.shuffleXor(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleXor(mask, v, operand)
                    : Warp.shuffleXor(mask, v, operand, width);
      };
    }

    float of(float v) {
      return switch (direction) {
        case INDEX ->
            form == Form.PLAIN
                ? Warp.shuffle(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffle(mask, v, operand)
                    : Warp.shuffle(mask, v, operand, width);
        case UP ->
            form == Form.PLAIN
                ? Warp.shuffleUp(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleUp(mask, v, operand)
                    : Warp.shuffleUp(mask, v, operand, width);
        case DOWN ->
            form == Form.PLAIN
                ? Warp.shuffleDown(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleDown(mask, v, operand)
                    : Warp.shuffleDown(mask, v, operand, width);
        case XOR ->
            form == Form.PLAIN
                ? Warp.shuffleXor(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleXor(mask, v, operand)
                    : Warp.shuffleXor(mask, v, operand, width);
      };
    }

    double of(double v) {
      return switch (direction) {
        case INDEX ->
            form == Form.PLAIN
                ? Warp.shuffle(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffle(mask, v, operand)
                    : Warp.shuffle(mask, v, operand, width);
        case UP ->
            form == Form.PLAIN
                ? Warp.shuffleUp(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleUp(mask, v, operand)
                    : Warp.shuffleUp(mask, v, operand, width);
        case DOWN ->
            form == Form.PLAIN
                ? Warp.shuffleDown(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleDown(mask, v, operand)
                    : Warp.shuffleDown(mask, v, operand, width);
        case XOR ->
            form == Form.PLAIN
                ? Warp.shuffleXor(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleXor(mask, v, operand)
                    : Warp.shuffleXor(mask, v, operand, width);
      };
    }

    Mixed of(Mixed v) {
      return switch (direction) {
        case INDEX ->
            form == Form.PLAIN
                ? Warp.shuffle(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffle(mask, v, operand)
                    : Warp.shuffle(mask, v, operand, width);
        case UP ->
            form == Form.PLAIN
                ? Warp.shuffleUp(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleUp(mask, v, operand)
                    : Warp.shuffleUp(mask, v, operand, width);
        case DOWN ->
            form == Form.PLAIN
                ? Warp.shuffleDown(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleDown(mask, v, operand)
                    : Warp.shuffleDown(mask, v, operand, width);
        case XOR ->
            form == Form.PLAIN
                ? Warp.shuffleXor(v, operand)
                : form == Form.MASKED
                    ? Warp.shuffleXor(mask, v, operand)
                    : Warp.shuffleXor(mask, v, operand, width);
      };
    }

    long of(Kind kind, long bits) {
      return switch (kind) {
        case BOOLEAN -> of(bits != 0) ? 1 : 0;
        case BYTE -> of((byte) bits);
        case CHAR -> of((char) bits);
        case SHORT -> of((short) bits);
        case INT -> of((int) bits);
        case LONG -> of(bits);
        case FLOAT -> (long) of((float) bits);
        case DOUBLE -> (long) of((double) bits);
        case RECORD -> {
          Mixed mixed = of(new Mixed((byte) bits, bits * 3, (char) (bits >> 8)));
          yield mixed.all - mixed.low + mixed.high;
        }
      };
    }

    /** By the CUDA programming guide's description of the four shuffles. */
    int source(int lane) {
      int segment = lane / width;
      long source =
          switch (direction) {
            case INDEX -> segment * width + Math.floorMod(operand, width);
            case UP -> (long) lane - operand;
            case DOWN -> (long) lane + operand;
            case XOR -> lane ^ operand;
          };
      boolean reachable =
          source >= 0
              && (direction == Direction.XOR
                  ? source / width <= segment
                  : source / width == segment);
      return reachable && (direction == Direction.INDEX || operand >= 0) ? (int) source : lane;
    }
  }

  /** Each block does one shuffle, in which the lanes outside the mask have returned. */
  @GpuKernel
  static void shuffle(Kind kind, Shuffle[] shuffles, long[][] values) {
    Shuffle shuffle = shuffles[BlockIdx.x()];
    if ((shuffle.mask >> Warp.laneId() & 1) != 0) {
      values[BlockIdx.x()][ThreadIdx.x()] = shuffle.of(kind, values[BlockIdx.x()][ThreadIdx.x()]);
    }
  }

  @TestFactory
  List<DynamicTest> everyShuffleOfEveryType() {
    List<DynamicTest> tests = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      for (Direction direction : Direction.values()) {
        for (Form form : Form.values()) {
          tests.add(
              dynamicTest(kind + " " + direction + " " + form, () -> check(kind, direction, form)));
        }
      }
    }
    return tests;
  }

  private static void check(Kind kind, Direction direction, Form form) {
    List<Shuffle> shuffles = new ArrayList<>();
    for (int mask : new int[] {-1, 0x7F3A_55C9}) {
      for (int operand : new int[] {0, 1, 5, 19, 37, -2}) {
        shuffles.add(
            new Shuffle(
                direction,
                form,
                mask,
                operand,
                form == Form.SEGMENTED ? 1 << shuffles.size() % 5 + 1 : 32));
      }
    }
    int threads = 42;
    Random random = new Random(1);
    long[] given =
        LongStream.range(0, threads)
            .map(i -> kind == Kind.BOOLEAN ? random.nextInt(2) : random.nextLong())
            .toArray();
    long[][] values = shuffles.stream().map(shuffle -> given.clone()).toArray(long[][]::new);
    ShuffleTestKernels.on(DEVICE)
        .shuffle(
            Launch.grid(values.length).block(threads),
            kind,
            shuffles.toArray(Shuffle[]::new),
            values);
    for (int block = 0; block < values.length; block++) {
      Shuffle shuffle = shuffles.get(block);
      IntPredicate takesPart = thread -> thread < threads && (shuffle.mask >> thread & 1) != 0;
      assertThat(values[block])
          .as("%s", shuffle)
          .containsExactly(
              IntStream.range(0, threads)
                  .mapToLong(
                      thread -> {
                        int source = thread / 32 * 32 + shuffle.source(thread % 32);
                        return takesPart.test(thread)
                            ? converted(kind, given[takesPart.test(source) ? source : thread])
                            : given[thread];
                      })
                  .toArray());
    }
  }

  private static long converted(Kind kind, long bits) {
    return switch (kind) {
      case BYTE -> (byte) bits;
      case CHAR -> (char) bits;
      case SHORT -> (short) bits;
      case INT -> (int) bits;
      case BOOLEAN, LONG -> bits;
      case FLOAT -> (long) (float) bits;
      case DOUBLE -> (long) (double) bits;
      case RECORD -> bits * 3 - (byte) bits + (char) (bits >> 8);
    };
  }

  @GpuKernel
  static void misuse(int mask, int width, int[] out) {
    out[ThreadIdx.x()] = width == 32 ? Warp.shuffle(mask, 1, 0) : Warp.shuffle(mask, 1, 0, width);
  }

  @Test
  void aMaskWithoutTheCallerOrABadWidthIsAFault() {
    ShuffleTestKernels kernels = ShuffleTestKernels.on(DEVICE);
    Launch warp = Launch.grid(1).block(32);
    assertThat(faultOf(() -> kernels.misuse(warp, 0xFF, 32, new int[32])).getCause())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("The mask must name the calling lane");
    assertThat(faultOf(() -> kernels.misuse(warp, -1, 12, new int[32])).getCause())
        .hasMessageContaining("power of two");
  }
}
