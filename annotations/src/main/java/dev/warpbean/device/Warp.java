package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.COLLECTIVE;
import static dev.warpbean.CudaCode.Effect.NONE;
import static dev.warpbean.internal.Intrinsic.Meaning.LANE_INDEX;
import static dev.warpbean.internal.Intrinsic.Trait.NEEDS_THREADS;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Intrinsic;
import dev.warpbean.internal.Lane;
import dev.warpbean.internal.Meeting;
import java.util.function.BinaryOperator;

/**
 * The 32 threads of a block that run together, called lanes.
 *
 * <p>A collective waits for every lane of its mask, or without a mask for every lane of the warp.
 * Lanes that do not exist or have returned are left out. All the others must call the same method
 * with the same mask.
 */
@Intrinsic(NEEDS_THREADS)
public final class Warp extends Shuffles {
  /** The number of lanes in a whole warp. */
  public static final int SIZE = 32;

  /** The mask of every lane. */
  public static final int ALL_LANES = -1;

  private Warp() {}

  /** This thread's number in its warp. */
  @CudaCode(value = "wb::lane_id()", include = HEADER, effect = NONE)
  @Intrinsic(is = LANE_INDEX)
  public static int laneId() {
    return Lane.current().rank() % SIZE;
  }

  /** The mask of the lanes below this one. */
  @CudaCode(value = "wb::lower_lanes()", include = HEADER, effect = NONE)
  public static int lowerLanes() {
    return (1 << laneId()) - 1;
  }

  /** The mask of the lanes that are running this call together with this one. */
  @CudaCode(value = "__activemask()", effect = COLLECTIVE)
  public static int activeMask() {
    return Lane.current().activeMask();
  }

  /** Waits for the other lanes, and makes their writes visible. */
  @CudaCode(value = "__syncwarp(wb::ALL_LANES)", include = HEADER, effect = COLLECTIVE)
  public static void sync() {
    sync(ALL_LANES);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "__syncwarp($0)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static void sync(int mask) {
    laneIn(mask).syncWarp("Warp.sync", mask, true);
  }

  /** The mask of the lanes that passed true. */
  @CudaCode(value = "__ballot_sync(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static int ballot(boolean predicate) {
    return ballot(ALL_LANES, predicate);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "__ballot_sync($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int ballot(int mask, boolean predicate) {
    return vote("Warp.ballot", mask, predicate);
  }

  /** Whether every lane passed true. */
  @CudaCode(value = "__all_sync(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static boolean all(boolean predicate) {
    return all(ALL_LANES, predicate);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "__all_sync($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean all(int mask, boolean predicate) {
    return vote("Warp.all", mask, !predicate) == 0;
  }

  /** Whether any lane passed true. */
  @CudaCode(value = "__any_sync(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static boolean any(boolean predicate) {
    return any(ALL_LANES, predicate);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "__any_sync($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean any(int mask, boolean predicate) {
    return vote("Warp.any", mask, predicate) != 0;
  }

  /** Whether all lanes passed the same. */
  @CudaCode(value = "__uni_sync(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static boolean allEqual(boolean predicate) {
    return allEqual(ALL_LANES, predicate);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "__uni_sync($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean allEqual(int mask, boolean predicate) {
    return lanesIfAllMatch("Warp.allEqual", mask, predicate ? 1 : 0) != 0;
  }

  /** Whether all lanes passed the same bits. */
  @CudaCode(value = "wb::all_equal(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static boolean allEqual(int value) {
    return allEqual(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::all_equal($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean allEqual(int mask, int value) {
    return lanesIfAllMatch("Warp.allEqual", mask, value) != 0;
  }

  /** Whether all lanes passed the same bits. */
  @CudaCode(value = "wb::all_equal(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static boolean allEqual(long value) {
    return allEqual(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::all_equal($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean allEqual(int mask, long value) {
    return lanesIfAllMatch("Warp.allEqual", mask, value) != 0;
  }

  /** Whether all lanes passed the same bits. */
  @CudaCode(value = "wb::all_equal(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static boolean allEqual(float value) {
    return allEqual(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::all_equal($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean allEqual(int mask, float value) {
    return lanesIfAllMatch("Warp.allEqual", mask, Float.floatToRawIntBits(value)) != 0;
  }

  /** Whether all lanes passed the same bits. */
  @CudaCode(value = "wb::all_equal(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static boolean allEqual(double value) {
    return allEqual(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::all_equal($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static boolean allEqual(int mask, double value) {
    return lanesIfAllMatch("Warp.allEqual", mask, Double.doubleToRawLongBits(value)) != 0;
  }

  /** The mask of the lanes that passed the same bits as this one. */
  @CudaCode(value = "wb::match_any(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static int matchAny(int value) {
    return matchAny(ALL_LANES, value);
  }

  /** As {@link #matchAny(int)}. Where the values differ, it is several times faster. */
  @CudaCode(
      value = "(int) (wb::same_low_bits<8>($0) & wb::present_lanes(wb::ALL_LANES))",
      include = HEADER,
      effect = COLLECTIVE)
  public static int matchAny(byte value) {
    return matchAny(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::match_any($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int matchAny(int mask, int value) {
    return matching(mask, value);
  }

  /** The mask of the lanes that passed the same bits as this one. */
  @CudaCode(value = "wb::match_any(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static int matchAny(long value) {
    return matchAny(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::match_any($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int matchAny(int mask, long value) {
    return matching(mask, value);
  }

  /** The mask of the lanes that passed the same bits as this one. */
  @CudaCode(value = "wb::match_any(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static int matchAny(float value) {
    return matchAny(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::match_any($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int matchAny(int mask, float value) {
    return matching(mask, Float.floatToRawIntBits(value));
  }

  /** The mask of the lanes that passed the same bits as this one. */
  @CudaCode(value = "wb::match_any(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static int matchAny(double value) {
    return matchAny(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::match_any($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int matchAny(int mask, double value) {
    return matching(mask, Double.doubleToRawLongBits(value));
  }

  /** The mask of the lanes that took part if all passed the same bits, or else 0. */
  @CudaCode(value = "wb::match_all(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static int matchAll(int value) {
    return matchAll(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::match_all($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int matchAll(int mask, int value) {
    return lanesIfAllMatch("Warp.matchAll", mask, value);
  }

  /** The mask of the lanes that took part if all passed the same bits, or else 0. */
  @CudaCode(value = "wb::match_all(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static int matchAll(long value) {
    return matchAll(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::match_all($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int matchAll(int mask, long value) {
    return lanesIfAllMatch("Warp.matchAll", mask, value);
  }

  /** The mask of the lanes that took part if all passed the same bits, or else 0. */
  @CudaCode(value = "wb::match_all(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static int matchAll(float value) {
    return matchAll(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::match_all($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int matchAll(int mask, float value) {
    return lanesIfAllMatch("Warp.matchAll", mask, Float.floatToRawIntBits(value));
  }

  /** The mask of the lanes that took part if all passed the same bits, or else 0. */
  @CudaCode(value = "wb::match_all(wb::ALL_LANES, $0)", include = HEADER, effect = COLLECTIVE)
  public static int matchAll(double value) {
    return matchAll(ALL_LANES, value);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::match_all($0, $1)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static int matchAll(int mask, double value) {
    return lanesIfAllMatch("Warp.matchAll", mask, Double.doubleToRawLongBits(value));
  }

  /**
   * Combines the lanes' values in lane order and gives every lane the result. The operator must be
   * associative, and the same in all lanes.
   */
  @CudaCode(value = "wb::warp_reduce(wb::ALL_LANES, $0, $1)", include = HEADER, effect = COLLECTIVE)
  public static <T> T reduce(T value, BinaryOperator<T> operator) {
    return reduce(ALL_LANES, value, operator);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::warp_reduce($0, $1, $2)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static <T> T reduce(int mask, T value, BinaryOperator<T> operator) {
    return laneIn(mask)
        .meetWarp("Warp.reduce", mask, value)
        .outcome(all -> Combining.asTree(all.values(), operator));
  }

  /** As {@code reduce}, but each lane gets the result for the lanes up to itself. */
  @CudaCode(
      value = "wb::warp_inclusive_scan(wb::ALL_LANES, $0, $1)",
      include = HEADER,
      effect = COLLECTIVE)
  public static <T> T inclusiveScan(T value, BinaryOperator<T> operator) {
    return inclusiveScan(ALL_LANES, value, operator);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::warp_inclusive_scan($0, $1, $2)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static <T> T inclusiveScan(int mask, T value, BinaryOperator<T> operator) {
    Meeting<T> meeting = laneIn(mask).meetWarp("Warp.inclusiveScan", mask, value);
    return prefix(meeting, lanesBefore(meeting) + 1, operator);
  }

  /**
   * As {@code reduce}, but each lane gets the result for the lanes before itself, and the first
   * gets {@code identity}.
   */
  @CudaCode(
      value = "wb::warp_exclusive_scan(wb::ALL_LANES, $0, $1, $2)",
      include = HEADER,
      effect = COLLECTIVE)
  public static <T> T exclusiveScan(T value, T identity, BinaryOperator<T> operator) {
    return exclusiveScan(ALL_LANES, value, identity, operator);
  }

  /** The same, among the lanes of {@code mask}. */
  @CudaCode(
      value = "wb::warp_exclusive_scan($0, $1, $2, $3)",
      include = HEADER,
      effect = COLLECTIVE,
      requires = IN_MASK,
      otherwise = NOT_IN_MASK)
  public static <T> T exclusiveScan(int mask, T value, T identity, BinaryOperator<T> operator) {
    Meeting<T> meeting = laneIn(mask).meetWarp("Warp.exclusiveScan", mask, value);
    int before = lanesBefore(meeting);
    return before == 0 ? identity : prefix(meeting, before, operator);
  }

  /** The total of the first {@code count} lanes that are present. */
  private static <T> T prefix(Meeting<T> meeting, int count, BinaryOperator<T> operator) {
    return meeting
        .prefixes(count, most -> Combining.prefixes(meeting.values(), most, operator))
        .get(count - 1);
  }

  private static int vote(String operation, int mask, boolean predicate) {
    return laneIn(mask)
        .meetWarp(operation, mask, predicate)
        .outcome(votes -> votes.lanesWhere(vote -> vote));
  }

  private static int lanesBefore(Meeting<?> meeting) {
    return Integer.bitCount(meeting.lanes() & lowerLanes());
  }

  private static int matching(int mask, long bits) {
    return laneIn(mask).meetWarp("Warp.matchAny", mask, bits).outcome(Warp::matches)[laneId()];
  }

  /** For each lane, those that brought the same bits. */
  private static int[] matches(Meeting<Long> all) {
    long[] bits = new long[SIZE];
    int[] matches = new int[SIZE];
    int anyone = Integer.numberOfTrailingZeros(all.lanes());
    for (int lane = 0; lane < SIZE; lane++) {
      bits[lane] = all.from(lane, anyone);
    }
    for (int left = all.lanes(); left != 0; ) {
      long sought = bits[Integer.numberOfTrailingZeros(left)];
      int same = 0;
      for (int lane = 0; lane < SIZE; lane++) {
        same |= (bits[lane] == sought ? 1 : 0) << lane;
      }
      same &= left;
      left &= ~same;
      for (int lanes = same; lanes != 0; lanes &= lanes - 1) {
        matches[Integer.numberOfTrailingZeros(lanes)] = same;
      }
    }
    return matches;
  }

  private static int lanesIfAllMatch(String operation, int mask, long bits) {
    return laneIn(mask)
        .meetWarp(operation, mask, bits)
        .outcome(all -> all.lanesWhere(other -> other != bits) == 0 ? all.lanes() : 0);
  }
}
