package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.COLLECTIVE;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Lane;
import dev.warpbean.internal.Meeting;

/**
 * The shuffles of {@link Warp}, for each primitive type and for records. A lane whose source does
 * not exist, has returned or is not in the mask keeps its own value. A width, a power of two up to
 * 32, splits the warp into segments that each act as a warp of that size.
 */
abstract sealed class Shuffles permits Warp {
  static final String HEADER = "warpbean/warp.cuh";
  static final String IN_MASK = "wb::in_mask($0)";
  static final String NOT_IN_MASK = "The mask must name the calling lane";
  private static final String IN_MASK_WITH_WIDTH = "wb::in_mask($0) && wb::is_width($3)";
  private static final String NOT_IN_MASK_OR_BAD_WIDTH =
      "The mask must name the calling lane, and the width must be a power of two up to 32";

  Shuffles() {}

  /** The value of {@code lane}, counted modulo the width. */
  @CudaCode(value = "wb::shuffle(wb::ALL_LANES, $0, $1, 32)", include = HEADER, effect = COLLECTIVE)
  public static boolean shuffle(boolean value, int lane) {
    return exchange(Source.INDEX, Warp.ALL_LANES, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean shuffle(int mask, boolean value, int lane) {
    return exchange(Source.INDEX, mask, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static boolean shuffle(int mask, boolean value, int lane, int width) {
    requireWidth(mask, width);
    return exchange(Source.INDEX, mask, value, lane, width);
  }

  /** The value of {@code lane}, counted modulo the width. */
  @CudaCode(value = "wb::shuffle(wb::ALL_LANES, $0, $1, 32)", include = HEADER, effect = COLLECTIVE)
  public static byte shuffle(byte value, int lane) {
    return exchange(Source.INDEX, Warp.ALL_LANES, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static byte shuffle(int mask, byte value, int lane) {
    return exchange(Source.INDEX, mask, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static byte shuffle(int mask, byte value, int lane, int width) {
    requireWidth(mask, width);
    return exchange(Source.INDEX, mask, value, lane, width);
  }

  /** The value of {@code lane}, counted modulo the width. */
  @CudaCode(value = "wb::shuffle(wb::ALL_LANES, $0, $1, 32)", include = HEADER, effect = COLLECTIVE)
  public static char shuffle(char value, int lane) {
    return exchange(Source.INDEX, Warp.ALL_LANES, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static char shuffle(int mask, char value, int lane) {
    return exchange(Source.INDEX, mask, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static char shuffle(int mask, char value, int lane, int width) {
    requireWidth(mask, width);
    return exchange(Source.INDEX, mask, value, lane, width);
  }

  /** The value of {@code lane}, counted modulo the width. */
  @CudaCode(value = "wb::shuffle(wb::ALL_LANES, $0, $1, 32)", include = HEADER, effect = COLLECTIVE)
  public static short shuffle(short value, int lane) {
    return exchange(Source.INDEX, Warp.ALL_LANES, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static short shuffle(int mask, short value, int lane) {
    return exchange(Source.INDEX, mask, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static short shuffle(int mask, short value, int lane, int width) {
    requireWidth(mask, width);
    return exchange(Source.INDEX, mask, value, lane, width);
  }

  /** The value of {@code lane}, counted modulo the width. */
  @CudaCode(value = "wb::shuffle(wb::ALL_LANES, $0, $1, 32)", include = HEADER, effect = COLLECTIVE)
  public static int shuffle(int value, int lane) {
    return exchange(Source.INDEX, Warp.ALL_LANES, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int shuffle(int mask, int value, int lane) {
    return exchange(Source.INDEX, mask, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static int shuffle(int mask, int value, int lane, int width) {
    requireWidth(mask, width);
    return exchange(Source.INDEX, mask, value, lane, width);
  }

  /** The value of {@code lane}, counted modulo the width. */
  @CudaCode(value = "wb::shuffle(wb::ALL_LANES, $0, $1, 32)", include = HEADER, effect = COLLECTIVE)
  public static long shuffle(long value, int lane) {
    return exchange(Source.INDEX, Warp.ALL_LANES, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static long shuffle(int mask, long value, int lane) {
    return exchange(Source.INDEX, mask, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static long shuffle(int mask, long value, int lane, int width) {
    requireWidth(mask, width);
    return exchange(Source.INDEX, mask, value, lane, width);
  }

  /** The value of {@code lane}, counted modulo the width. */
  @CudaCode(value = "wb::shuffle(wb::ALL_LANES, $0, $1, 32)", include = HEADER, effect = COLLECTIVE)
  public static float shuffle(float value, int lane) {
    return exchange(Source.INDEX, Warp.ALL_LANES, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static float shuffle(int mask, float value, int lane) {
    return exchange(Source.INDEX, mask, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static float shuffle(int mask, float value, int lane, int width) {
    requireWidth(mask, width);
    return exchange(Source.INDEX, mask, value, lane, width);
  }

  /** The value of {@code lane}, counted modulo the width. */
  @CudaCode(value = "wb::shuffle(wb::ALL_LANES, $0, $1, 32)", include = HEADER, effect = COLLECTIVE)
  public static double shuffle(double value, int lane) {
    return exchange(Source.INDEX, Warp.ALL_LANES, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static double shuffle(int mask, double value, int lane) {
    return exchange(Source.INDEX, mask, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static double shuffle(int mask, double value, int lane, int width) {
    requireWidth(mask, width);
    return exchange(Source.INDEX, mask, value, lane, width);
  }

  /** The value of {@code lane}, counted modulo the width. */
  @CudaCode(value = "wb::shuffle(wb::ALL_LANES, $0, $1, 32)", include = HEADER, effect = COLLECTIVE)
  public static <T> T shuffle(T value, int lane) {
    return exchange(Source.INDEX, Warp.ALL_LANES, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static <T> T shuffle(int mask, T value, int lane) {
    return exchange(Source.INDEX, mask, value, lane, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static <T> T shuffle(int mask, T value, int lane, int width) {
    requireWidth(mask, width);
    return exchange(Source.INDEX, mask, value, lane, width);
  }

  /** The value of the lane {@code delta} below this one. */
  @CudaCode(
      value = "wb::shuffle_up(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static boolean shuffleUp(boolean value, int delta) {
    return exchange(Source.UP, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean shuffleUp(int mask, boolean value, int delta) {
    return exchange(Source.UP, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static boolean shuffleUp(int mask, boolean value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.UP, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} below this one. */
  @CudaCode(
      value = "wb::shuffle_up(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static byte shuffleUp(byte value, int delta) {
    return exchange(Source.UP, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static byte shuffleUp(int mask, byte value, int delta) {
    return exchange(Source.UP, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static byte shuffleUp(int mask, byte value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.UP, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} below this one. */
  @CudaCode(
      value = "wb::shuffle_up(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static char shuffleUp(char value, int delta) {
    return exchange(Source.UP, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static char shuffleUp(int mask, char value, int delta) {
    return exchange(Source.UP, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static char shuffleUp(int mask, char value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.UP, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} below this one. */
  @CudaCode(
      value = "wb::shuffle_up(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static short shuffleUp(short value, int delta) {
    return exchange(Source.UP, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static short shuffleUp(int mask, short value, int delta) {
    return exchange(Source.UP, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static short shuffleUp(int mask, short value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.UP, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} below this one. */
  @CudaCode(
      value = "wb::shuffle_up(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static int shuffleUp(int value, int delta) {
    return exchange(Source.UP, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int shuffleUp(int mask, int value, int delta) {
    return exchange(Source.UP, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static int shuffleUp(int mask, int value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.UP, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} below this one. */
  @CudaCode(
      value = "wb::shuffle_up(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static long shuffleUp(long value, int delta) {
    return exchange(Source.UP, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static long shuffleUp(int mask, long value, int delta) {
    return exchange(Source.UP, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static long shuffleUp(int mask, long value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.UP, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} below this one. */
  @CudaCode(
      value = "wb::shuffle_up(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static float shuffleUp(float value, int delta) {
    return exchange(Source.UP, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static float shuffleUp(int mask, float value, int delta) {
    return exchange(Source.UP, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static float shuffleUp(int mask, float value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.UP, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} below this one. */
  @CudaCode(
      value = "wb::shuffle_up(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static double shuffleUp(double value, int delta) {
    return exchange(Source.UP, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static double shuffleUp(int mask, double value, int delta) {
    return exchange(Source.UP, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static double shuffleUp(int mask, double value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.UP, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} below this one. */
  @CudaCode(
      value = "wb::shuffle_up(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static <T> T shuffleUp(T value, int delta) {
    return exchange(Source.UP, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static <T> T shuffleUp(int mask, T value, int delta) {
    return exchange(Source.UP, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_up($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static <T> T shuffleUp(int mask, T value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.UP, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} above this one. */
  @CudaCode(
      value = "wb::shuffle_down(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static boolean shuffleDown(boolean value, int delta) {
    return exchange(Source.DOWN, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean shuffleDown(int mask, boolean value, int delta) {
    return exchange(Source.DOWN, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static boolean shuffleDown(int mask, boolean value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.DOWN, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} above this one. */
  @CudaCode(
      value = "wb::shuffle_down(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static byte shuffleDown(byte value, int delta) {
    return exchange(Source.DOWN, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static byte shuffleDown(int mask, byte value, int delta) {
    return exchange(Source.DOWN, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static byte shuffleDown(int mask, byte value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.DOWN, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} above this one. */
  @CudaCode(
      value = "wb::shuffle_down(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static char shuffleDown(char value, int delta) {
    return exchange(Source.DOWN, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static char shuffleDown(int mask, char value, int delta) {
    return exchange(Source.DOWN, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static char shuffleDown(int mask, char value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.DOWN, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} above this one. */
  @CudaCode(
      value = "wb::shuffle_down(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static short shuffleDown(short value, int delta) {
    return exchange(Source.DOWN, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static short shuffleDown(int mask, short value, int delta) {
    return exchange(Source.DOWN, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static short shuffleDown(int mask, short value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.DOWN, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} above this one. */
  @CudaCode(
      value = "wb::shuffle_down(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static int shuffleDown(int value, int delta) {
    return exchange(Source.DOWN, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int shuffleDown(int mask, int value, int delta) {
    return exchange(Source.DOWN, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static int shuffleDown(int mask, int value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.DOWN, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} above this one. */
  @CudaCode(
      value = "wb::shuffle_down(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static long shuffleDown(long value, int delta) {
    return exchange(Source.DOWN, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static long shuffleDown(int mask, long value, int delta) {
    return exchange(Source.DOWN, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static long shuffleDown(int mask, long value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.DOWN, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} above this one. */
  @CudaCode(
      value = "wb::shuffle_down(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static float shuffleDown(float value, int delta) {
    return exchange(Source.DOWN, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static float shuffleDown(int mask, float value, int delta) {
    return exchange(Source.DOWN, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static float shuffleDown(int mask, float value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.DOWN, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} above this one. */
  @CudaCode(
      value = "wb::shuffle_down(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static double shuffleDown(double value, int delta) {
    return exchange(Source.DOWN, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static double shuffleDown(int mask, double value, int delta) {
    return exchange(Source.DOWN, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static double shuffleDown(int mask, double value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.DOWN, mask, value, delta, width);
  }

  /** The value of the lane {@code delta} above this one. */
  @CudaCode(
      value = "wb::shuffle_down(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static <T> T shuffleDown(T value, int delta) {
    return exchange(Source.DOWN, Warp.ALL_LANES, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static <T> T shuffleDown(int mask, T value, int delta) {
    return exchange(Source.DOWN, mask, value, delta, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_down($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static <T> T shuffleDown(int mask, T value, int delta, int width) {
    requireWidth(mask, width);
    return exchange(Source.DOWN, mask, value, delta, width);
  }

  /** The value of the lane whose number is this one's xor {@code laneMask}. */
  @CudaCode(
      value = "wb::shuffle_xor(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static boolean shuffleXor(boolean value, int laneMask) {
    return exchange(Source.XOR, Warp.ALL_LANES, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean shuffleXor(int mask, boolean value, int laneMask) {
    return exchange(Source.XOR, mask, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static boolean shuffleXor(int mask, boolean value, int laneMask, int width) {
    requireWidth(mask, width);
    return exchange(Source.XOR, mask, value, laneMask, width);
  }

  /** The value of the lane whose number is this one's xor {@code laneMask}. */
  @CudaCode(
      value = "wb::shuffle_xor(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static byte shuffleXor(byte value, int laneMask) {
    return exchange(Source.XOR, Warp.ALL_LANES, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static byte shuffleXor(int mask, byte value, int laneMask) {
    return exchange(Source.XOR, mask, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static byte shuffleXor(int mask, byte value, int laneMask, int width) {
    requireWidth(mask, width);
    return exchange(Source.XOR, mask, value, laneMask, width);
  }

  /** The value of the lane whose number is this one's xor {@code laneMask}. */
  @CudaCode(
      value = "wb::shuffle_xor(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static char shuffleXor(char value, int laneMask) {
    return exchange(Source.XOR, Warp.ALL_LANES, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static char shuffleXor(int mask, char value, int laneMask) {
    return exchange(Source.XOR, mask, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static char shuffleXor(int mask, char value, int laneMask, int width) {
    requireWidth(mask, width);
    return exchange(Source.XOR, mask, value, laneMask, width);
  }

  /** The value of the lane whose number is this one's xor {@code laneMask}. */
  @CudaCode(
      value = "wb::shuffle_xor(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static short shuffleXor(short value, int laneMask) {
    return exchange(Source.XOR, Warp.ALL_LANES, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static short shuffleXor(int mask, short value, int laneMask) {
    return exchange(Source.XOR, mask, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static short shuffleXor(int mask, short value, int laneMask, int width) {
    requireWidth(mask, width);
    return exchange(Source.XOR, mask, value, laneMask, width);
  }

  /** The value of the lane whose number is this one's xor {@code laneMask}. */
  @CudaCode(
      value = "wb::shuffle_xor(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static int shuffleXor(int value, int laneMask) {
    return exchange(Source.XOR, Warp.ALL_LANES, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int shuffleXor(int mask, int value, int laneMask) {
    return exchange(Source.XOR, mask, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static int shuffleXor(int mask, int value, int laneMask, int width) {
    requireWidth(mask, width);
    return exchange(Source.XOR, mask, value, laneMask, width);
  }

  /** The value of the lane whose number is this one's xor {@code laneMask}. */
  @CudaCode(
      value = "wb::shuffle_xor(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static long shuffleXor(long value, int laneMask) {
    return exchange(Source.XOR, Warp.ALL_LANES, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static long shuffleXor(int mask, long value, int laneMask) {
    return exchange(Source.XOR, mask, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static long shuffleXor(int mask, long value, int laneMask, int width) {
    requireWidth(mask, width);
    return exchange(Source.XOR, mask, value, laneMask, width);
  }

  /** The value of the lane whose number is this one's xor {@code laneMask}. */
  @CudaCode(
      value = "wb::shuffle_xor(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static float shuffleXor(float value, int laneMask) {
    return exchange(Source.XOR, Warp.ALL_LANES, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static float shuffleXor(int mask, float value, int laneMask) {
    return exchange(Source.XOR, mask, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static float shuffleXor(int mask, float value, int laneMask, int width) {
    requireWidth(mask, width);
    return exchange(Source.XOR, mask, value, laneMask, width);
  }

  /** The value of the lane whose number is this one's xor {@code laneMask}. */
  @CudaCode(
      value = "wb::shuffle_xor(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static double shuffleXor(double value, int laneMask) {
    return exchange(Source.XOR, Warp.ALL_LANES, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static double shuffleXor(int mask, double value, int laneMask) {
    return exchange(Source.XOR, mask, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static double shuffleXor(int mask, double value, int laneMask, int width) {
    requireWidth(mask, width);
    return exchange(Source.XOR, mask, value, laneMask, width);
  }

  /** The value of the lane whose number is this one's xor {@code laneMask}. */
  @CudaCode(
      value = "wb::shuffle_xor(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static <T> T shuffleXor(T value, int laneMask) {
    return exchange(Source.XOR, Warp.ALL_LANES, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static <T> T shuffleXor(int mask, T value, int laneMask) {
    return exchange(Source.XOR, mask, value, laneMask, Warp.SIZE);
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::shuffle_xor($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static <T> T shuffleXor(int mask, T value, int laneMask, int width) {
    requireWidth(mask, width);
    return exchange(Source.XOR, mask, value, laneMask, width);
  }

  static <T> Meeting<T> meet(String operation, int mask, T value) {
    if (!namesCaller(mask)) {
      throw new IllegalArgumentException(NOT_IN_MASK);
    }
    return Lane.current().meetWarp(operation, mask, value);
  }

  private static boolean namesCaller(int mask) {
    return (mask >>> Warp.laneId() & 1) != 0;
  }

  private static void requireWidth(int mask, int width) {
    if (!namesCaller(mask) || width < 1 || width > Warp.SIZE || Integer.bitCount(width) != 1) {
      throw new IllegalArgumentException(NOT_IN_MASK_OR_BAD_WIDTH);
    }
  }

  private static <T> T exchange(Source source, int mask, T value, int operand, int width) {
    int lane = Warp.laneId();
    int first = lane & -width;
    int from =
        switch (source) {
          case INDEX -> first + (operand & (width - 1));
          case UP -> operand >= 0 && operand <= lane - first ? lane - operand : lane;
          case DOWN -> operand >= 0 && operand < first + width - lane ? lane + operand : lane;
          // As in hardware, a lane can read from an earlier segment but not from a later one.
          case XOR -> (lane ^ operand) < first + width ? lane ^ operand : lane;
        };
    return meet(source.operation, mask, value).from(from, value);
  }

  private enum Source {
    INDEX("Warp.shuffle"),
    UP("Warp.shuffleUp"),
    DOWN("Warp.shuffleDown"),
    XOR("Warp.shuffleXor");

    final String operation;

    Source(String operation) {
      this.operation = operation;
    }
  }
}
