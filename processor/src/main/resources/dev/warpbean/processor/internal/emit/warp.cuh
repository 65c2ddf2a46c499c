// Warp collectives. Lanes that do not exist or have exited take no part.
#pragma once
#include "core.cuh"

namespace wb {

constexpr int ALL_LANES = -1;

WB_INLINE int lane_id() {
  u32 lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  __builtin_assume(lane < 32);
  return lane;
}

WB_INLINE int lower_lanes() { return (1u << lane_id()) - 1; }
WB_INLINE bool in_mask(int mask) { return mask == ALL_LANES || (mask >> lane_id() & 1) != 0; }
WB_INLINE bool is_width(int width) { return width >= 1 && width <= 32 && __popc(width) == 1; }

// The lanes of the mask that are really here.
WB_INLINE u32 present_lanes(int mask) { return __ballot_sync(mask, true) & mask; }

template <class T, class Shuffle>
WB_INLINE T word_by_word(T value, Shuffle shuffle) {
  constexpr int count = (sizeof(T) + 3) / 4;
  int words[count] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (int i = 0; i < count; i++) words[i] = shuffle(words[i]);
  memcpy(&value, words, sizeof(T));
  return value;
}

template <class T>
WB_INLINE T from_lane(int mask, T value, int lane) {
  return word_by_word(value, [=](int word) { return __shfl_sync(mask, word, lane); });
}

// Each shuffle gives a lane its own value if the source is out of range. What comes from a lane that is not there is thrown away.
template <class T>
WB_INLINE T shuffle(int mask, T value, int lane, int width) {
  int source = (lane_id() & -width) + (lane & (width - 1));
  T found = from_lane(mask, value, source);
  return present_lanes(mask) >> source & 1 ? found : value;
}

template <class T>
WB_INLINE T shuffle_up(int mask, T value, u32 delta, int width) {
  T found = word_by_word(value, [=](int word) { return __shfl_up_sync(mask, word, delta, width); });
  u32 backwards = present_lanes(mask) << (31 - lane_id());
  return delta < 32 && (backwards & 1u << 31 >> delta) != 0 ? found : value;
}

template <class T>
WB_INLINE T shuffle_down(int mask, T value, u32 delta, int width) {
  T found = word_by_word(value, [=](int word) { return __shfl_down_sync(mask, word, delta, width); });
  u32 onwards = present_lanes(mask) >> lane_id();
  return delta < 32 && (onwards & 1u << delta) != 0 ? found : value;
}

template <class T>
WB_INLINE T shuffle_xor(int mask, T value, u32 lane_mask, int width) {
  T found = word_by_word(value, [=](int word) { return __shfl_xor_sync(mask, word, lane_mask, width); });
  u32 present = present_lanes(mask);
  return lane_mask < 32 && (present >> (lane_id() ^ lane_mask) & 1) != 0 ? found : value;
}

template <class T>
WB_INLINE int match_any(int mask, T value) { return __match_any_sync(mask, value) & mask; }

// The lanes whose values agree in the lowest BITS bits, and perhaps some that are not there. For few bits, votes are faster than match_any.
template <int BITS>
WB_INLINE u32 same_low_bits(int value) {
  u32 same = ALL_LANES;
#pragma unroll
  for (int bit = 0; bit < BITS; bit++) {
#ifdef __NVCC__
    u32 votes;
    // From C++, nvcc makes five instructions for each bit. It gets four bits at a time: given more, ptxas 13.0 tests seven
    // at once, and fails if it then needs another predicate.
    asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0; vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                 : "=r"(votes) : "r"(value >> (bit & ~3)), "r"(1 << bit % 4));
    same &= votes;
#else
    same &= __ballot_sync(ALL_LANES, value >> bit & 1) ^ ((value >> bit & 1) - 1);
#endif
  }
  return same;
}

template <class T>
WB_INLINE bool all_equal(int mask, T value) {
  int equal;
  __match_all_sync(mask, value, &equal);
  return equal != 0;
}

template <class T>
WB_INLINE int match_all(int mask, T value) {
  u32 present = present_lanes(mask);
  return all_equal(mask, value) ? present : 0;
}

// The lanes that take part, numbered from 0 without gaps.
struct Ranks {
  u32 present;
  int own, count;

  // A file that is device-linked also goes to the host compiler, which would see an initialiser list.
  WB_INLINE explicit Ranks(int mask) {
    present = present_lanes(mask);
    own = __popc(present & lower_lanes());
    count = __popc(present);
  }

  // This lane, if there is no such rank.
  WB_INLINE int lane(int rank) const {
    if (rank < 0 || rank >= count) return lane_id();
    return (present & (present + 1)) == 0 ? rank : __fns(present, 0, rank + 1);
  }
};

template <class T> constexpr bool is_number = !__is_class(T);

// The orders of combining are those of Combining.java, so that both backends give the same bits.

template <class T, class Operator>
WB_INLINE T warp_reduce(int mask, T value, Operator op) {
  Ranks ranks(mask);
  if (ranks.count == 32) {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
      T other = word_by_word(value, [=](int word) { return __shfl_xor_sync(ALL_LANES, word, distance); });
      bool upper = lane_id() & distance;
      // Of a sum of numbers, nvcc sees that both ways are one.
      if constexpr (is_number<T>) value = upper ? op(other, value) : op(value, other);
      else value = op(upper ? other : value, upper ? value : other);
    }
    return value;
  }
#pragma unroll 1
  for (int distance = 1; distance < ranks.count; distance *= 2) {
    T other = from_lane(mask, value, ranks.lane(ranks.own + distance));
    if ((ranks.own & (2 * distance - 1)) == 0 && ranks.own + distance < ranks.count) value = op(value, other);
  }
  return from_lane(mask, value, ranks.lane(0));
}

template <class T, class Operator>
WB_INLINE T scan_among(const Ranks& ranks, int mask, T value, Operator op) {
  for (int distance = 1; distance < ranks.count; distance *= 2) {
    T other = from_lane(mask, value, ranks.lane(ranks.own - distance));
    if (ranks.own >= distance) value = op(other, value);
  }
  return value;
}

template <class T>
WB_INLINE T from_rank_before(const Ranks& ranks, int mask, T value, T first) {
  T before = from_lane(mask, value, ranks.lane(ranks.own - 1));
  return ranks.own == 0 ? first : before;
}

template <class T, class Operator>
WB_INLINE T warp_inclusive_scan(int mask, T value, Operator op) {
  return scan_among(Ranks(mask), mask, value, op);
}

template <class T, class Operator>
WB_INLINE T warp_exclusive_scan(int mask, T value, T identity, Operator op) {
  Ranks ranks(mask);
  return from_rank_before(ranks, mask, scan_among(ranks, mask, value, op), identity);
}

}  // namespace wb
