// Tiles in registers: their layouts, maps and reductions. The processor's Layouts chooses each layout.
#pragma once
#include "tile_threads.cuh"
#include "warp.cuh"

#define WB_CONSTANT __host__ __device__ constexpr
#define WB_UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

namespace wb {

constexpr int HELD = -1, LANE_BITS = 5;

// Says for each bit of an index, from the lowest, which bit of threadIdx.x it is; or HELD, if each thread has both halves.
template <int... BITS>
struct Axis {
  static constexpr int LOG = sizeof...(BITS), SIZE = 1 << LOG, COUNT = 1 << (0 + ... + (BITS == HELD));
  static constexpr int THREAD_BITS = (0 | ... | (BITS == HELD ? 0 : 1 << (BITS & 31)));

  static WB_CONSTANT int bit(int place) {
    int bits[] = {BITS..., 0};
    return bits[place];
  }

  // How far a thread's element number `held` is from its first.
  static WB_CONSTANT int offset(int held) {
    int index = 0, place = 0;
    ((index |= BITS == HELD ? (held & 1) << place : 0, held >>= BITS == HELD, place++), ...);
    return index;
  }

  static WB_INLINE int start(u32 thread = threadIdx.x) {
    int index = 0, place = 0;
    ((index |= BITS == HELD ? 0 : (place >= BITS ? thread << (place - BITS) : thread >> (BITS - place)) & 1 << place, place++), ...);
    return index;
  }

  // The product of the numbers of halves that a thread has, of the bits below `place`.
  static WB_CONSTANT int count_below(int place) { return place == 0 ? 1 : count_below(place - 1) << (bit(place - 1) == HELD); }

  // How many neighbours a thread has.
  static WB_CONSTANT int run(int place = 0) { return bit(place) == HELD ? 2 * run(place + 1) : 1; }
};

// Threads that differ only in bits that neither axis names have the same elements.
template <class T, class RowAxis, class ColumnAxis>
struct Tile {
  using Element = T;
  using Rows = RowAxis;
  using Columns = ColumnAxis;

  T at[Rows::COUNT][Columns::COUNT];

  static WB_INLINE int row(int held) { return Rows::start() + Rows::offset(held); }
  static WB_INLINE int column(int held) { return Columns::start() + Columns::offset(held); }
  static WB_INLINE bool is_first_holder() { return (threadIdx.x & ~(Rows::THREAD_BITS | Columns::THREAD_BITS)) == 0; }
};

#define WB_EACH_HELD(Type, r, c) WB_UNROLLED(r, Type::Rows::COUNT) WB_UNROLLED(c, Type::Columns::COUNT)

// Gives a tile another layout, by way of the scratch memory, whose rows are padded against bank conflicts.
template <class To, class From>
WB_INLINE To arranged(Thread& thread, const From& tile) {
  using T = typename From::Element;
  constexpr int PITCH = From::Columns::SIZE + (sizeof(T) < 4 ? 4 / sizeof(T) : 1);
  TileThread& own = TileThread::of(thread);
  T* cells = (T*) own.scratch();
  own.sync();
  if (From::is_first_holder()) {
    WB_EACH_HELD(From, r, c) cells[From::row(r) * PITCH + From::column(c)] = tile.at[r][c];
  }
  own.sync();
  To result;
  WB_EACH_HELD(To, r, c) result.at[r][c] = cells[To::row(r) * PITCH + To::column(c)];
  return result;
}

template <class T, class Rows, class Columns>
WB_INLINE Tile<T, Columns, Rows> transposed(const Tile<T, Rows, Columns>& tile) {
  Tile<T, Columns, Rows> result;
  WB_UNROLLED(r, Rows::COUNT) WB_UNROLLED(c, Columns::COUNT) result.at[c][r] = tile.at[r][c];
  return result;
}

template <class To, class From, class F>
WB_INLINE To mapped(const From& tile, F f) {
  To result;
  WB_EACH_HELD(To, r, c) result.at[r][c] = f(tile.at[r][c]);
  return result;
}

template <class To, class From, class F>
WB_INLINE To mapped_with_position(const From& tile, F f) {
  To result;
  WB_EACH_HELD(To, r, c) result.at[r][c] = f(tile.at[r][c], To::row(r), To::column(c));
  return result;
}

// Each axis of an operand is the result's, or has one element.
template <class To, class A, class B, class F>
WB_INLINE To mapped(const A& a, const B& b, F f) {
  To result;
  WB_EACH_HELD(To, r, c) result.at[r][c] = f(a.at[r % A::Rows::COUNT][c % A::Columns::COUNT], b.at[r % B::Rows::COUNT][c % B::Columns::COUNT]);
  return result;
}

// The order that Tile.reduceRows promises: first bit 0 of the index, and then the others from the highest.
template <class Along>
struct Folding {
  static WB_CONSTANT int place(int step) { return step == 0 ? 0 : Along::LOG - step; }
  static WB_CONSTANT int bit(int step) { return Along::bit(place(step)); }
  static WB_CONSTANT int across_warps(int step) { return step < Along::LOG && bit(step) >= LANE_BITS ? 1 + across_warps(step + 1) : 0; }

  // The thread whose bits of these steps are `choice`, and whose other bits are those of `thread`.
  template <int STEP, int STEPS>
  static WB_INLINE int partner(int thread, int choice) {
    if constexpr (STEPS == 0) return thread;
    else {
      constexpr int BIT = bit(STEP);
      return partner<STEP + 1, STEPS - 1>(thread & ~(1 << BIT), choice / 2) + ((choice & 1) << BIT);
    }
  }
};

// FOLDED has the bits of a held element's number that are used up.
template <int STEP, int FOLDED, class T, class Rows, class Columns, class F>
WB_INLINE void fold_rows(TileThread& own, Tile<T, Rows, Columns>& tile, F f) {
  using Order = Folding<Columns>;
  using Own = Tile<T, Rows, Columns>;
  if constexpr (STEP < Columns::LOG) {
    constexpr int BIT = Order::bit(STEP);
    if constexpr (BIT == HELD) {
      constexpr int HALF = Columns::count_below(Order::place(STEP));
      WB_EACH_HELD(Own, r, c) if (!(c & (FOLDED | HALF))) tile.at[r][c] = f(tile.at[r][c], tile.at[r][c | HALF]);
      fold_rows<STEP + 1, FOLDED | HALF>(own, tile, f);
    } else if constexpr (BIT < LANE_BITS) {
      bool second = threadIdx.x >> BIT & 1;
      WB_EACH_HELD(Own, r, c) if (!(c & FOLDED)) {
        own.poll();
        T mine = tile.at[r][c], other = word_by_word(mine, [](int word) { return __shfl_xor_sync(~0u, word, 1 << BIT); });
        tile.at[r][c] = f(second ? other : mine, second ? mine : other);
      }
      fold_rows<STEP + 1, FOLDED>(own, tile, f);
    } else {
      constexpr int STEPS = Order::across_warps(STEP);
      T* cells = (T*) own.scratch();
      int written = 0, read = 0;
      own.sync();
      WB_EACH_HELD(Own, r, c) if (!(c & FOLDED)) cells[written++ * own.plan.workers + threadIdx.x] = tile.at[r][c];
      own.sync();
      WB_EACH_HELD(Own, r, c) if (!(c & FOLDED)) {
        T parts[1 << STEPS];
        WB_UNROLLED(i, 1 << STEPS) parts[i] = cells[read * own.plan.workers + Order::template partner<STEP, STEPS>(threadIdx.x, i)];
        WB_UNROLLED(step, STEPS) WB_UNROLLED(i, 1 << STEPS) if (i % (2 << step) == 0) parts[i] = f(parts[i], parts[i + (1 << step)]);
        tile.at[r][c] = parts[0];
        read++;
      }
      fold_rows<STEP + STEPS, FOLDED>(own, tile, f);
    }
  }
}

template <class T, class Rows, class Columns, class F>
WB_INLINE Tile<T, Rows, Axis<>> reduced_rows(Thread& thread, Tile<T, Rows, Columns> tile, F f) {
  fold_rows<0, 0>(TileThread::of(thread), tile, f);
  Tile<T, Rows, Axis<>> result;
  WB_UNROLLED(r, Rows::COUNT) result.at[r][0] = tile.at[r][0];
  return result;
}

template <class T, class Rows, class Columns, class F>
WB_INLINE Tile<T, Axis<>, Columns> reduced_columns(Thread& thread, const Tile<T, Rows, Columns>& tile, F f) {
  return transposed(reduced_rows(thread, transposed(tile), f));
}

// After a lambda that can fail, so that the whole block takes the fault.
template <class Result>
WB_INLINE Result agreed(Thread& thread, const Result& result) {
  TileThread::of(thread).sync();
  return result;
}

}  // namespace wb
