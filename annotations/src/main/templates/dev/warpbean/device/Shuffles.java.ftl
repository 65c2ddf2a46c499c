package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.COLLECTIVE;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Lane;

/**
 * The shuffles of {@link Warp}, for each primitive type, and for enums, records, classes with final
 * fields and sealed types. A lane whose source does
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

<#-- Spelt out in each method, since on the JVM every call that leads to a wait adds to its cost. -->
<#macro exchange name source mask operand width>
    return laneIn(${mask})
        .meetWarp("Warp.${name}", ${mask}, value)
        .from(sourceLane(Source.${source}, ${operand}, ${width}), Warp.laneId());
</#macro>
<#macro shuffles name function source operand summary>
<#list ["boolean", "byte", "char", "short", "int", "long", "float", "double", "T"] as type>
<#local result = (type == "T")?then("<T> T", type)>
  /** ${summary} */
  @CudaCode(
      value = "wb::${function}(wb::ALL_LANES, $0, $1, 32)",
      include = HEADER,
      effect = COLLECTIVE)
  public static ${result} ${name}(${type} value, int ${operand}) {
    <@exchange name source "Warp.ALL_LANES" operand "Warp.SIZE"/>
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::${function}($0, $1, $2, 32)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static ${result} ${name}(int mask, ${type} value, int ${operand}) {
    <@exchange name source "mask" operand "Warp.SIZE"/>
  }

  /** The same, among the lanes of {@code mask}, in segments of {@code width}. */
  @CudaCode(
      value = "wb::${function}($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK_WITH_WIDTH,
      otherwise = NOT_IN_MASK_OR_BAD_WIDTH)
  public static ${result} ${name}(int mask, ${type} value, int ${operand}, int width) {
    requireWidth(mask, width);
    <@exchange name source "mask" operand "width"/>
  }

</#list>
</#macro>
<@shuffles "shuffle" "shuffle" "INDEX" "lane"
    "The value of {@code lane}, counted modulo the width."/>
<@shuffles "shuffleUp" "shuffle_up" "UP" "delta"
    "The value of the lane {@code delta} below this one."/>
<@shuffles "shuffleDown" "shuffle_down" "DOWN" "delta"
    "The value of the lane {@code delta} above this one."/>
<@shuffles "shuffleXor" "shuffle_xor" "XOR" "laneMask"
    "The value of the lane whose number is this one's xor {@code laneMask}."/>
  /** The calling lane, which {@code mask} must name. */
  static Lane laneIn(int mask) {
    if (!namesCaller(mask)) {
      throw new IllegalArgumentException(NOT_IN_MASK);
    }
    return Lane.current();
  }

  private static boolean namesCaller(int mask) {
    return (mask >>> Warp.laneId() & 1) != 0;
  }

  private static void requireWidth(int mask, int width) {
    if (!namesCaller(mask) || width < 1 || width > Warp.SIZE || Integer.bitCount(width) != 1) {
      throw new IllegalArgumentException(NOT_IN_MASK_OR_BAD_WIDTH);
    }
  }

  private static int sourceLane(Source source, int operand, int width) {
    int lane = Warp.laneId();
    int first = lane & -width;
    return switch (source) {
      case INDEX -> first + (operand & (width - 1));
      case UP -> operand >= 0 && operand <= lane - first ? lane - operand : lane;
      case DOWN -> operand >= 0 && operand < first + width - lane ? lane + operand : lane;
      // As in hardware, a lane can read from an earlier segment but not from a later one.
      case XOR -> (lane ^ operand) < first + width ? lane ^ operand : lane;
    };
  }

  private enum Source {
    INDEX,
    UP,
    DOWN,
    XOR
  }
}
