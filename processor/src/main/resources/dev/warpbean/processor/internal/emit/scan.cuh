// The scan of a @GpuReduce, in one pass. A block needs the total of all earlier tiles. Taking
// whatever its predecessors happen to have ready would group floats differently on each run, so the
// totals form a fixed tree: of tiles, of groups of 32 tiles, of 32 groups, and so on.
#pragma once
#include "operands.cuh"
#include "tree.cuh"

namespace wb {

// Zeroed by the runtime. Each 64-bit word holds 32 bits of a value and a flag, so none needs a fence.
template <class T>
struct Totals {
  static constexpr int WORDS = (sizeof(T) + 3) / 4;
  volatile u64* words;

  WB_INLINE void publish(u32 entry, T value) const {
    u32 parts[WORDS] = {};
    memcpy(parts, &value, sizeof(T));
#pragma unroll
    for (int i = 0; i < WORDS; i++) words[(i64) entry * WORDS + i] = 1ull << 32 | parts[i];
  }

  // Blocks start in order, so the one that publishes an earlier entry is running or has ended.
  WB_INLINE T await(const Thread& thread, u32 entry) const {
    u32 parts[WORDS];
    for (u32 tries = 1;; tries++) {
      bool ready = true;
#pragma unroll
      for (int i = 0; i < WORDS; i++) {
        u64 word = words[(i64) entry * WORDS + i];
        parts[i] = (u32) word;
        ready &= word >> 32 != 0;
      }
      if (ready) break;
      if (tries % 64 == 0 && thread.launch_failed()) exit_thread();
    }
    T value;
    memcpy(&value, parts, sizeof(T));
    return value;
  }
};

// This tile's entry at one level, and how many come before it in its group of 32.
template <class T>
struct Lookback {
  u32 entry;
  int earlier;

  WB_INLINE explicit Lookback(int level) {
    u32 base = 0, entries = gridDim.x, own = blockIdx.x;
    for (; level > 0; level--) {
      base += entries;
      entries = (entries + 31) / 32;
      own /= 32;
    }
    entry = base + own;
    earlier = own % 32;
  }

  WB_INLINE T read(const Thread& thread, Totals<T> totals) const {
    return lane_id() < earlier ? totals.await(thread, entry - earlier + lane_id()) : T{};
  }
};

// Publishes the tile's total, and that of each group which it is the last of.
template <class T, class Op>
WB_INLINE void publish_tile(const Thread& thread, Totals<T> totals, T total, Op op) {
#pragma unroll 1
  for (int level = 0;; level++) {
    Lookback<T> at(level);
    if (lane_id() == 0) totals.publish(at.entry, total);
    if (at.earlier != 31) return;
    T value = at.read(thread, totals);
    total = combine(lane_id() == 31 ? total : value, Lanes::whole_warp(), 32, op).total;
  }
}

// The identity followed by all earlier tiles.
template <class T, class Op>
WB_INLINE T carry_into_tile(const Thread& thread, Totals<T> totals, T carry, Op op) {
#pragma unroll 1
  for (int level = (31 - __clz(blockIdx.x | 1)) / 5; level >= 0; level--) {
    Lookback<T> at(level);
    Lanes lanes = Lanes::whole_warp();
    carry = combine(at.read(thread, totals), lanes, at.earlier, op).prefix(carry, lanes, at.earlier, op);
    carry = from_lane(ALL_LANES, carry, at.earlier);
  }
  return carry;
}

// A block takes a tile, and each of its warps ROWS rows of 32 packs.
template <int BLOCK, int V, int ROWS, class T, class Op>
WB_INLINE void scan(const Thread& thread, Span<T> result, T identity, bool inclusive, Span<i64> zeros, Op given, Flat<T> values) {
  constexpr int ROW = 32 * V, SHARE = ROWS * ROW, TILE = BLOCK / 32 * SHARE;
  auto op = polled(thread, given);
  const Lanes lanes = Lanes::whole_warp();
  const Totals<T> totals{(volatile u64*) zeros.data};
  i64 start = (i64) blockIdx.x * TILE;
  int warp = threadIdx.x / 32, in_tile = count_from(start, result.length, TILE), in_share = count_from(warp * SHARE, in_tile, SHARE);
  i64 first = start + warp * SHARE + lanes.rank * V;
  int own = in_share - lanes.rank * V;

  Pack<T, V> packs[ROWS];
  if (in_share == SHARE && values.template is_dense<V>(start)) {
#pragma unroll
    for (int r = 0; r < ROWS; r++) packs[r] = values.template dense<V>(first + r * ROW);
  } else {
#pragma unroll
    for (int i = 0; i < ROWS * V; i++) {
      int at = i / V * ROW + i % V;
      packs[i / V].v[i % V] = at < own ? values.at(first + at) : identity;
    }
  }
  auto subtrees = [&](int r) {
    return combine(total_of<V>(packs[r].v, own - r * ROW, op), lanes, to_cover(in_share, V) - r * 32, op);
  };
  T rows[ROWS];
#pragma unroll
  for (int r = 0; r < ROWS; r++) rows[r] = subtrees(r).total;

  __shared__ T shares[32], tile_carry;
  if (lanes.rank == 0) shares[warp] = total_of<ROWS>(rows, to_cover(in_share, ROW), op);
  __syncthreads();
  int present = to_cover(in_tile, SHARE);
  Subtrees<T> tile = combine(shares[lanes.rank], lanes, present, op);
  if (warp == 0 && blockIdx.x + 1 < gridDim.x) publish_tile(thread, totals, tile.total, op);
  if (warp == 1) {
    T carry = carry_into_tile(thread, totals, identity, op);
    if (lanes.rank == 0) tile_carry = carry;
  }
  __syncthreads();
  if (in_share == 0) return;

  T carry = from_lane(ALL_LANES, tile.prefix(tile_carry, lanes, present - 1, op), warp);
  sweep<ROWS>(carry, to_cover(in_share, ROW), op, [&](int r, T before_row) {
    Subtrees<T> row = subtrees(r);
    int count = own - r * ROW;
    if (count > 0) {
      Pack<T, V> out{};
      sweep<V>(row.prefix(before_row, lanes, 32, op), count, op, [&](int k, T before) {
        out.v[k] = inclusive ? op(before, packs[r].v[k]) : before;
        return packs[r].v[k];
      });
      out.store(result.data + first + r * ROW, count);
    }
    return row.total;
  });
}

}  // namespace wb
