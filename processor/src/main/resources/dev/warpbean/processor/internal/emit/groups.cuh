// The kernels of a grouped @GpuReduce, which GroupedReduction.java plans and JvmGroups.java mirrors.
// A window is as many groups as a warp's table in shared memory holds, and the elements come sorted
// by window. They are cut into runs. What one run has of one window is a slot, which one warp takes.
#pragma once
#include "arrays.cuh"
#include "reduce.cuh"

namespace wb {

template <class T>
struct Windows {
  static constexpr int TABLE_BYTES = 20 << 10;
  static constexpr int bits(int size) { return size < 2 ? 0 : 1 + bits(size / 2); }
  static constexpr int BITS = bits(TABLE_BYTES / (sizeof(T) + 1)), SIZE = 1 << BITS;

  Span<i64> starts;
  i64 length, run;

  WB_INLINE int count() const { return starts.length == 0 ? 1 : (int) starts.length - 1; }
  WB_INLINE i64 start(int window) const { return starts.length != 0 ? starts[window] : window == 0 ? 0 : length; }
  WB_INLINE i64 first_slot(int window) const { return start(window) / run + window; }

  WB_INLINE int of_slot(i64 slot) const {
    int low = 0;
    for (int high = count() - 1; low < high;) {
      int middle = (low + high + 1) / 2;
      if (first_slot(middle) <= slot) low = middle;
      else high = middle - 1;
    }
    return low;
  }
};

// The first of each set of peers gets their total, in the order of tree.cuh. A lane with no peers has no value.
template <class T, class Op>
WB_INLINE T total_among(u32 peers, T value, Op op) {
  if (!__any_sync(ALL_LANES, peers & (peers - 1))) return value;
  int rank = __popc(peers & lower_lanes()), next = __ffs(peers & ~1u << lane_id()) - 1;
#pragma unroll 1
  for (int step = 1; step < 32 && __any_sync(ALL_LANES, next >= 0); step *= 2) {
    T other = from_lane(ALL_LANES, value, next);
    int beyond = __shfl_sync(ALL_LANES, next, next);
    if (next >= 0 && (rank & step) == 0) value = op(value, other);
    next = next < 0 || (rank & step) != 0 ? -1 : beyond;
  }
  return value;
}

WB_INLINE bool leads(u32 peers) { return peers != 0 && (peers & lower_lanes()) == 0; }

// A line whose next N elements are on their way if EARLY, since large tables leave room for few warps.
template <int N, bool EARLY, class Source>
struct Ahead {
  Source line;
  decltype(line.template take<N>(0)) next;

  // `left` counts the elements from these on.
  WB_INLINE auto take(int left) {
    if constexpr (!EARLY) return line.template take<N>(left);
    auto now = next;
    next = line.template take<N>(left - N);
    return now;
  }
};

template <int N, bool EARLY, class Source>
WB_INLINE auto ahead(Source line, int count) {
  Ahead<N, EARLY, Source> result{line, {}};
  if constexpr (EARLY) result.next = result.line.template take<N>(count);
  return result;
}

// Leaves the table of each slot. Its warp takes 32 elements at a time, and loads DEPTH such batches at once.
template <int BLOCK, int DEPTH, class T, class Check, class Op, class F, class... Operands>
WB_INLINE void group_tables(Thread& thread, Span<T> result, Span<bool> present, Span<int> groups, int group_count, Span<i64> starts, i64 run, Check check,
                            Op given, F f, Operands... operands) {
  auto op = polled(thread, given);
  auto element = polled(thread, f);
  // A map may have too many operands to keep a second set in registers.
  constexpr bool PLAIN = __is_same(F, Same);
  const Windows<T> windows{starts, groups.length, run};
  const int lane = lane_id(), warp = threadIdx.x / 32, size = min(group_count, +Windows<T>::SIZE);
  const i64 slot = (i64) blockIdx.x * (BLOCK / 32) + warp;
  if (slot >= groups.length / run + windows.count() || __any_sync(ALL_LANES, thread.launch_failed())) return;

  T* tables = dynamic_shared<T>(thread).data;
  T* table = tables + warp * size;
  bool* seen = (bool*) (tables + BLOCK / 32 * size) + warp * size;
  for (int i = lane; i < size; i += 32) seen[i] = false;
  __syncwarp();

  int window = windows.of_slot(slot);
  i64 first = max(windows.start(window), (slot - window) * run), end = min(windows.start(window + 1), (slot - window + 1) * run);
  if (first < end) {
    i64 index = first + lane;
    // Each iteration uses up DEPTH of this lane's elements.
    int left = (int) ((end - index + 31) / 32);
    [&](auto keys, auto... lines) {
#pragma unroll 1
      for (; index - lane < end; left -= DEPTH, index += 32 * DEPTH) {
        Pack<int, DEPTH> numbers = keys.take(left);
        Pack<T, DEPTH> values{};
        if ((lines.line.is_straight() && ...)) {
          values = apply<T, DEPTH>(element, left, lines.take(left)...);
        } else {
#pragma unroll 1
          for (int k = 0; k < DEPTH; k++) values.shift_in(k < left ? element(operands.at(index + 32 * k)...) : T{});
        }
        // The votes first, which need not wait for the table.
        Pack<u32, DEPTH> peers;
        int bad = -1;
#pragma unroll
        for (int k = DEPTH - 1; k >= 0; k--) {
          u32 same = size <= 16 ? same_low_bits<4>(numbers.v[k]) : same_low_bits<Windows<T>::BITS>(numbers.v[k]);
          same &= __ballot_sync(ALL_LANES, k < left);
          peers.v[k] = k < left ? same : 0;
          bad = k < left && (u32) numbers.v[k] >= (u32) group_count ? k : bad;
        }
        if (bad >= 0) polled(thread, check)(index + 32 * bad, groups[index + 32 * bad], group_count);
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
          int place = numbers.v[k] & (Windows<T>::SIZE - 1);
          T total = total_among(peers.v[k], values.v[k], op);
          if (leads(peers.v[k])) {
            table[place] = seen[place] ? op(table[place], total) : total;
            seen[place] = true;
          }
          __syncwarp();
        }
      }
    }(ahead<DEPTH, PLAIN>(flat(groups).line(index, 32, left), left), ahead<DEPTH, PLAIN>(operands.line(min(index, end - 1), 32, left), left)...);
  }
  for (int i = lane; i < size; i += 32) {
    present[slot * size + i] = seen[i];
    if (seen[i]) result[slot * size + i] = table[i];
  }
}

// The slots of a group's window are cut into slices, one to a lane.
template <class T, class Op>
WB_INLINE void group_totals(const Thread& thread, Span<T> result, T identity, Span<bool> present, Span<i64> starts, i64 length, i64 run, Op given,
                            Flat<T> tables) {
  if (thread.launch_failed()) return;
  auto op = polled(thread, given);
  const Windows<T> windows{starts, length, run};
  const int slices = windows.count() == 1 ? 32 : 4, slice = threadIdx.x % slices, size = (int) min(result.length, (i64) Windows<T>::SIZE);
  const i64 group = ((i64) blockIdx.x * blockDim.x + threadIdx.x) / slices;
  T total = identity;
  bool any = false;
  if (group < result.length) {
    int window = (int) (group >> Windows<T>::BITS);
    i64 first = windows.first_slot(window), end = windows.first_slot(window + 1), each = (end - first + slices - 1) / slices;
#pragma unroll 1
    for (i64 slot = first + slice * each; slot < min(end, first + (slice + 1) * each); slot++) {
      i64 at = slot * size + (group & (Windows<T>::SIZE - 1));
      T value = tables.at(at);
      if (present[at]) {
        total = any ? op(total, value) : value;
        any = true;
      }
    }
  }
  u32 peers = __ballot_sync(ALL_LANES, any) & ~0u >> (32 - slices) << (lane_id() - slice);
  total = total_among(any ? peers : 0, total, op);
  if (any && leads(peers)) result[group] = op(identity, total);
  if (peers == 0 && slice == 0 && group < result.length) result[group] = identity;
}

}  // namespace wb
