package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.NoInline;
import dev.warpbean.Unroll;
import dev.warpbean.device.ThreadIdx;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kernel here is also plain Java, which gives the expected result. */
class StatementTest extends OnDevice {
  private static final int WIDTH = 4;
  private static final int[] PRIMES = {2, 3, 5, 7, 11, 1 << WIDTH};
  private static final double[][] WEIGHTS = {
    {1.0 / 3, Double.NaN}, {-0.0, Double.NEGATIVE_INFINITY}
  };
  private static final char[] DIGITS = {'0', '1', 'f'};
  private static final Suit[] SUITS = Suit.values();
  private static final float ROOT = (float) Math.sqrt(2);

  private final StatementTestKernels kernels = StatementTestKernels.on(DEVICE);

  interface Scored {
    int score(int x);
  }

  enum Suit implements Scored {
    CLUBS(1, "black"),
    HEARTS(10, "red") {
      @Override
      int twist(int x) {
        return flipped(super.twist(x));
      }

      int flipped(int x) {
        return -x;
      }
    },
    SPADES(100, "black");

    private final long weight;
    private final String colour;

    Suit(int weight, String colour) {
      this.weight = weight * 2L;
      this.colour = colour;
    }

    int twist(int x) {
      return x + rank();
    }

    private int rank() {
      return ordinal();
    }

    @Override
    public int score(int x) {
      return (int) weight * twist(x);
    }
  }

  enum Operator implements IntBinaryOperator {
    PLUS {
      @Override
      public int applyAsInt(int a, int b) {
        return a + b;
      }
    },
    TIMES {
      @Override
      public int applyAsInt(int a, int b) {
        return a * b;
      }
    }
  }

  @GpuKernel
  static void loops(int n, long[] out) {
    outer:
    for (int i = 0, k = 9; i < n && k > 0; i++, k--) {
      for (int j = 0; ; j++) {
        if (j > i) {
          continue outer;
        } else if (i * j > 20) {
          break outer;
        }
        out[0] += i * 31 + j + k;
      }
    }
    int left = n;
    while (--left > 0) {
      if (left % 2 == 0) {
        continue;
      }
      out[1] += left;
    }
    do {
      if (left == 1) {
        continue;
      }
      out[2] = out[2] * 3 + left;
    } while (left++ < n);
    found:
    {
      for (var prime : PRIMES) {
        if (prime > n) {
          out[3] = prime;
          break found;
        }
      }
      out[3] = -1;
    }
    out[4] = sign(n - 3);
    for (@Unroll int i = 0; i < WIDTH; i++) {
      out[5] += outOfLine(out, i);
    }
    for (@Unroll(2) int i = 0; i < n; out[6] += i++ * out[5]++) {
      if (i == 2) {
        continue;
      }
      out[7]++;
    }
  }

  private static int sign(int x) {
    return x == 0 ? 0 : x < 0 ? -1 : 1;
  }

  @NoInline
  private static long outOfLine(long[] values, int i) {
    return values[i] * i;
  }

  @GpuKernel
  static void switches(int n, long[] out) {
    switch (n) {
      case 0:
        int shared = 5;
        out[0] += shared;
      // fall through
      case 1, WIDTH - 1:
        shared = 7;
        out[0] += shared;
        break;
      default:
        out[0] = -1;
      // fall through
      case 8:
        out[0] *= 3;
    }
    out[1] =
        switch (DIGITS[n % 3]) {
              case '0' -> 10;
              case 'f' -> {
                for (int i = 0; ; i++) {
                  if (i > n) {
                    yield i;
                  }
                }
              }
              default -> n++;
            }
            + n;
    for (Suit suit : Suit.values()) {
      switch (suit) {
        case CLUBS -> {
          continue;
        }
        case HEARTS -> out[2] += suit.score(n);
        default -> out[2] *= suit.compareTo(Suit.CLUBS) + scoreOf(suit, n);
      }
      out[3] += suit == Suit.SPADES ? 100 : suit.ordinal();
    }
    out[4] = (n % 2 == 0 ? Operator.PLUS : Operator.TIMES).applyAsInt(n, 3);
    out[5] =
        switch (SUITS[n % 3]) {
          case CLUBS, SPADES -> 1;
          case HEARTS -> 2;
        };
  }

  private static int scoreOf(Scored scored, int x) {
    return scored.score(x);
  }

  @GpuKernel
  static void arrays(int n, long[] out) {
    for (int pass = 0; pass < 3; pass++) {
      int[] cells = new int[WIDTH];
      for (int i = 0; i < cells.length; i++) {
        cells[i] += 5;
        out[pass] += cells[i];
      }
    }
    long[][] grid = {{1, 2, n}, {4, 5, 6}};
    long[] row = grid[n % 2];
    row[2]++;
    var cube = new byte[2][WIDTH / 2][3];
    cube[1][n % 2][n % 3] = (byte) (n * 50);
    out[3] = sum(grid[0]) + sum(grid[1]) + cube[1][1][2] + cube[0].length;
    out[4] = sum() + sum(n) + sum(1, n, 'c') + which(n) + which((long) n) + which((byte) n);
    out[5] = Double.doubleToLongBits(WEIGHTS[n % 2][n / 2 % 2]);
    out[6] = (long) (ROOT * 1e7f) + PRIMES.length;
  }

  private static long sum(long... values) {
    long sum = 0;
    for (long value : values) {
      sum += value;
    }
    return sum;
  }

  private static int which(int x) {
    return 1000 + x;
  }

  private static int which(long x) {
    return (int) (1_000_000 * x);
  }

  @GpuKernel
  static void names(int register, long[] template) {
    double sin = Math.sin(0) + register;
    int threadIdx = ThreadIdx.x() + 2;
    int NULL = 3;
    int größe = 4;
    int a$b = 5;
    int a_b = 6;
    int thread = 7;
    int wb = 8;
    int errno = 9;
    int __LINE__ = 10;
    int 变量 = 11;
    int launch = 12;
    template[0] =
        (long) sin
            + threadIdx * NULL
            + größe * a$b
            + a_b * thread
            + wb * errno
            + __LINE__ * 变量
            + launch;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 5, 8, 20})
  void matchesPlainJava(int n) {
    compare(n, StatementTest::loops, (value, out) -> kernels.loops(ONE, value, out));
    compare(n, StatementTest::switches, (value, out) -> kernels.switches(ONE, value, out));
    compare(n, StatementTest::arrays, (value, out) -> kernels.arrays(ONE, value, out));
  }

  @Test
  void newArraysAreZeroedOnEveryPass() {
    long[] out = new long[7];
    kernels.arrays(ONE, 1, out);
    assertThat(out).startsWith(20, 20, 20);
  }

  @Test
  void anyJavaNameWorks() {
    long[] out = new long[1];
    kernels.names(ONE, 1, out);
    assertThat(out).containsExactly(1 + 6 + 20 + 42 + 72 + 110 + 12);
  }

  private static void compare(
      int n, BiConsumer<Integer, long[]> plainJava, BiConsumer<Integer, long[]> launch) {
    long[] expected = new long[8];
    long[] out = new long[8];
    plainJava.accept(n, expected);
    launch.accept(n, out);
    assertThat(out).containsExactly(expected);
  }
}
