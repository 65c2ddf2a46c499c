// Sorts the elements of a grouped reduction by their windows, a digit at a time, and keeps their order
// otherwise. GroupSort.java launches the steps. Each block takes a range of whole tiles.
#pragma once
#include "block.cuh"
#include "operands.cuh"

namespace wb {

template <bool FIRST, class A, class B> struct Choose { using type = A; };
template <class A, class B> struct Choose<false, A, B> { using type = B; };

template <int BLOCK, int ITEMS>
struct GroupSort {
  static constexpr int TILE = BLOCK * ITEMS, WARPS = BLOCK / 32;
  enum Step { COUNT, SCAN, MOVE, FIND_STARTS };

  Span<int> groups;
  // For each digit a row: the count of each block, and then that of all.
  Span<i64> counts;
  int shift, bits;

  WB_INLINE int digit(int group) const { return group >> shift & ((1 << bits) - 1); }
  WB_INLINE i64* row(int digit) const { return counts.data + digit * (counts.length / BLOCK); }
  WB_INLINE i64 start(i64 block) const { return min(groups.length, (groups.length + TILE - 1) / TILE * block / gridDim.x * TILE); }
  WB_INLINE int place(int item) const { return threadIdx.x / 32 * 32 * ITEMS + item * 32 + lane_id(); }

  template <class T>
  static WB_INLINE T sum_before(T value) {
    __shared__ T totals[32];
    return block_exclusive_scan(value, (T) 0, [](T a, T b) { return a + b; }, totals);
  }

  template <class Check>
  WB_INLINE void count(int group_count, Check check) const {
    __shared__ int found[BLOCK];
    found[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 1
    for (i64 tile = start(blockIdx.x), end = start(blockIdx.x + 1); tile < end; tile += TILE) {
      int own = (count_from(tile, end, TILE) - (int) threadIdx.x + BLOCK - 1) / BLOCK, bad = -1;
      Pack<int, ITEMS> numbers = flat(groups).line(tile + threadIdx.x, BLOCK, own).template take<ITEMS>(own);
#pragma unroll
      for (int k = ITEMS - 1; k >= 0; k--) {
        if (k < own) atomicAdd(&found[digit(numbers.v[k])], 1);
        bad = k < own && (u32) numbers.v[k] >= (u32) group_count ? k * BLOCK + threadIdx.x : bad;
      }
      if (bad >= 0) check(tile + bad, groups[tile + bad], group_count);
    }
    __syncthreads();
    row(threadIdx.x)[blockIdx.x] = found[threadIdx.x];
  }

  // A block for each digit.
  WB_INLINE void scan() const {
    i64* own = row(blockIdx.x);
    int length = (int) (counts.length / BLOCK), each = (length + BLOCK - 1) / BLOCK, first = threadIdx.x * each, end = min(first + each, length);
    i64 sum = 0;
    for (int i = first; i < min(end, length - 1); i++) sum += own[i];
    sum = sum_before(sum);
    for (int i = first; i < end; i++) {
      i64 next = sum + own[i];
      own[i] = sum;
      sum = next;
    }
  }

  // A tile is first put in order in shared memory, so that neighbouring threads write neighbouring places.
  template <class T>
  WB_INLINE void move(Span<T> result, Span<int> sorted, Flat<T> values) const {
    // Of a large value, only its place in the tile.
    constexpr bool WHOLE = sizeof(T) <= 8;
    using Carried = typename Choose<WHOLE, T, int>::type;
    __shared__ u64 stage[TILE * (sizeof(Carried) > 4 ? 2 : 1) / 2];
    __shared__ int ranks[WARPS][BLOCK];
    __shared__ i64 targets[BLOCK];
    int* own_ranks = ranks[threadIdx.x / 32];
    i64 next = sum_before(row(threadIdx.x)[gridDim.x]) + row(threadIdx.x)[blockIdx.x];
    const i64 end = start(blockIdx.x + 1);
    auto own_in = [&](i64 tile) { return (count_from(tile, end, TILE) - place(0) + 31) / 32; };
    auto load = [&](auto array, i64 tile) { return array.line(tile + place(0), 32, ITEMS).template take<ITEMS>(own_in(tile)); };
    // Few blocks fit on a multiprocessor, so each load starts well before it is needed.
    Pack<int, ITEMS> ahead = load(flat(groups), start(blockIdx.x));
#pragma unroll 1
    for (i64 tile = start(blockIdx.x); tile < end; tile += TILE) {
      int length = count_from(tile, end, TILE), own = own_in(tile);
      Pack<int, ITEMS> numbers = ahead, places;
      Pack<Carried, ITEMS> carried;
      if constexpr (WHOLE) carried = load(values, tile);
      for (int warp = 0; warp < WARPS; warp++) ranks[warp][threadIdx.x] = 0;
      __syncthreads();
#pragma unroll
      for (int k = 0; k < ITEMS; k++) {
        if (k < own) atomicAdd(&own_ranks[digit(numbers.v[k])], 1);
      }
      __syncthreads();
      int total = 0;
      for (int warp = 0; warp < WARPS; warp++) total += ranks[warp][threadIdx.x];
      int rank = sum_before(total);
      targets[threadIdx.x] = next - rank;
      next += total;
      for (int warp = 0; warp < WARPS; warp++) {
        int here = ranks[warp][threadIdx.x];
        ranks[warp][threadIdx.x] = rank;
        rank += here;
      }
      __syncthreads();
#pragma unroll
      for (int k = 0; k < ITEMS; k++) {
        // Lanes past the end are the last, so they change no other's rank.
        int own_digit = digit(numbers.v[k]);
        u32 peers = same_low_bits<8>(own_digit);
        places.v[k] = own_ranks[own_digit] + __popc(peers & lower_lanes());
        __syncwarp();
        if (peers >> lane_id() == 1) own_ranks[own_digit] = places.v[k] + 1;
        __syncwarp();
        if (k < own) ((int*) stage)[places.v[k]] = numbers.v[k];
      }
      __syncthreads();
#pragma unroll
      for (int k = 0; k < ITEMS; k++) {
        int at = k * BLOCK + threadIdx.x;
        numbers.v[k] = ((int*) stage)[at];
        if (at < length) sorted[targets[digit(numbers.v[k])] + at] = numbers.v[k];
      }
      __syncthreads();
#pragma unroll
      for (int k = 0; k < ITEMS; k++) {
        if constexpr (!WHOLE) carried.v[k] = place(k);
        if (k < own) ((Carried*) stage)[places.v[k]] = carried.v[k];
      }
      ahead = load(flat(groups), tile + TILE);
      __syncthreads();
#pragma unroll
      for (int k = 0; k < ITEMS; k++) {
        int at = k * BLOCK + threadIdx.x;
        if (at >= length) continue;
        T* target = &result[targets[digit(numbers.v[k])] + at];
        if constexpr (WHOLE) *target = ((T*) stage)[at];
        else Pack<T, 1>::load(values.data + tile + ((int*) stage)[at], 1).store(target, 1);
      }
    }
  }

  // Here `shift` gives a group's window, and `counts` takes the starts.
  WB_INLINE void find_starts() const {
    i64 window = (i64) blockIdx.x * BLOCK + threadIdx.x, low = 0;
    if (window >= counts.length) return;
    for (i64 high = groups.length; low < high;) {
      i64 middle = (low + high) / 2;
      if (groups[middle] >> shift < window) low = middle + 1;
      else high = middle;
    }
    counts[window] = low;
  }
};

template <int BLOCK, int ITEMS, class T, class Check>
WB_INLINE void group_sort(const Thread& thread, Span<T> result, Span<int> sorted, Span<int> groups, int group_count, Span<i64> counts, int step, int shift,
                          int bits, Check check, Flat<T> values) {
  using Sort = GroupSort<BLOCK, ITEMS>;
  const Sort sort{groups, counts, shift, bits};
  if (__syncthreads_or(thread.launch_failed())) return;
  if (step == Sort::COUNT) sort.count(group_count, polled(thread, check));
  else if (step == Sort::SCAN) sort.scan();
  else if (step == Sort::MOVE) sort.move(result, sorted, values);
  else sort.find_starts();
}

}  // namespace wb
