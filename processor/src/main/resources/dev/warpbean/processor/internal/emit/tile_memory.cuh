// Moves tiles between arrays and registers.
#pragma once
#include "tiles.cuh"

namespace wb {

template <class T> WB_INLINE Array2<T> as_rows(Array2<T> array) { return array; }
template <class T> WB_INLINE Array2<T> as_rows(Array<T> array) { return {array.data, 1, array.length}; }

// The part of an array from a tile's corner on. A place that would wrap is past 2^31, and so outside.
template <class T>
struct Window {
  Array2<T> array;
  int row, column;

  WB_INLINE bool has_row(int r) const { return (u32) row + r < (u32) array.length; }
  WB_INLINE bool has_column(int c) const { return (u32) column + c < (u32) array.columns; }
  WB_INLINE bool has_all(int rows, int columns) const { return row >= 0 && column >= 0 && row <= array.length - rows && column <= array.columns - columns; }
  WB_INLINE T* at(int r, int c) const { return array.data + (((i64) row + r) * array.columns + column) + c; }

  // Then each run of this many bytes is also wholly inside or wholly outside.
  WB_INLINE bool is_aligned(u32 bytes) const { return ((u32) (u64) array.data | (u32) ((array.columns | column) * sizeof(T))) % bytes == 0; }
};

template <int BYTES> struct Word;
template <> struct Word<1> { using type = char; };
template <> struct Word<2> { using type = short; };
template <> struct Word<4> { using type = u32; };
template <> struct Word<8> { using type = uint2; };
template <> struct Word<16> { using type = uint4; };

// Calls access(word, elements, inside) for each run of a thread's elements, with the widest words that the array allows.
template <class Own, class T, class Access>
WB_INLINE void each_run(Own& tile, Window<T> window, Access access) {
  constexpr int MOST = 16 / sizeof(T), RUN = Own::Columns::run() < MOST ? Own::Columns::run() : MOST;
  using Wide = typename Word<RUN * sizeof(T)>::type;
  using Narrow = typename Word<sizeof(T)>::type;
  auto address = [&](int r, int c) { return window.at(Own::row(r), Own::Columns::start()) + Own::Columns::offset(c); };
  auto inside = [&](int r, int c) { return window.has_row(Own::row(r)) && window.has_column(Own::column(c)); };
  if (__builtin_expect(window.is_aligned(sizeof(Wide)), 1)) {
    WB_EACH_HELD(Own, r, c) if (c % RUN == 0) access((Wide*) address(r, c), &tile.at[r][c], inside(r, c));
  } else {
    // Volatile, or nvcc would merge the wide accesses into these.
    WB_EACH_HELD(Own, r, c) access((volatile Narrow*) address(r, c), &tile.at[r][c], inside(r, c));
  }
}

template <class Own, class View>
WB_INLINE Own loaded(View array, int row, int column) {
  using T = typename Own::Element;
  Own tile;
  each_run(tile, Window<T>{as_rows(array), row, column}, [](auto* word, T* elements, bool inside) {
    typename Word<sizeof(*word)>::type value{};
    if (inside) value = *word;
    memcpy(elements, &value, sizeof(value));
  });
  return tile;
}

// A lane gives every other run to its neighbour, and gets the runs that continue its own.
template <int LANE_BIT, class Columns, class T, class Rows, class Old>
WB_INLINE Tile<T, Rows, Columns> traded(const Tile<T, Rows, Old>& tile) {
  constexpr int RUN = Old::run(), WORDS = (RUN * sizeof(T) + 3) / 4;
  using To = Tile<T, Rows, Columns>;
  bool second = threadIdx.x >> LANE_BIT & 1;
  To result;
  WB_EACH_HELD(To, r, c) if (c % (2 * RUN) == 0) {
    int runs[2][WORDS] = {};
    WB_UNROLLED(half, 2) memcpy(runs[half], &tile.at[r][c + half * RUN], RUN * sizeof(T));
    WB_UNROLLED(i, WORDS) {
      int got = __shfl_xor_sync(~0u, second ? runs[0][i] : runs[1][i], 1 << LANE_BIT);
      runs[0][i] = second ? got : runs[0][i];
      runs[1][i] = second ? runs[1][i] : got;
    }
    WB_UNROLLED(half, 2) memcpy(&result.at[r][c + half * RUN], runs[half], RUN * sizeof(T));
  }
  return result;
}

// A product leaves each thread with runs of only two elements.
template <class Any>
WB_INLINE Any with_long_runs(const Any& tile) { return tile; }

template <class T, class Rows, int... REST>
WB_INLINE auto with_long_runs(const Tile<T, Rows, Axis<HELD, 0, 1, HELD, HELD, REST...>>& tile) {
  auto fours = traded<0, Axis<HELD, HELD, 1, 0, HELD, REST...>>(tile);
  if constexpr (sizeof(T) == 4) return fours;
  else return traded<1, Axis<HELD, HELD, HELD, 0, 1, REST...>>(fours);
}

template <class Given, class View>
WB_INLINE void store_tile(Thread& thread, const Given& given, View array, int row, int column) {
  using T = typename Given::Element;
  TileThread::of(thread).before_store();
  auto tile = with_long_runs(given);
  if (tile.is_first_holder()) {
    each_run(tile, Window<T>{as_rows(array), row, column}, [](auto* word, T* elements, bool inside) {
      typename Word<sizeof(*word)>::type value;
      memcpy(&value, elements, sizeof(value));
      if (inside) *word = value;
    });
  }
  TileThread::of(thread).after_store();
}

}  // namespace wb
