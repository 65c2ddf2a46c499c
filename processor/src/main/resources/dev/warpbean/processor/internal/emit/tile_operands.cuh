// The factors of products, in shared memory, and the two ways there.
#pragma once
#include "tile_engine.cuh"

namespace wb {

// Lines of LENGTH elements, cut into panels at most 128 bytes wide, with the swizzle that wgmma expects.
template <class T, int LINES, int LENGTH>
struct Panels {
  static constexpr int WIDTH = LENGTH * sizeof(T) < 128 ? LENGTH * sizeof(T) : 128;
  static constexpr int COUNT = LENGTH * sizeof(T) / WIDTH, PANEL_BYTES = LINES * WIDTH;

  static WB_INLINE u32 unswizzled(u32 line, u32 byte) { return byte / WIDTH * PANEL_BYTES + line * WIDTH + byte % WIDTH; }
  static WB_INLINE u32 offset(u32 line, u32 byte) { return unswizzled(line, byte) ^ line * WIDTH / 128 % (WIDTH / 16) * 16; }
};

// Its lines are its rows, or with BY_COLUMNS its columns.
template <class T, int ROW_COUNT, int COLUMN_COUNT, bool BY_COLUMNS>
struct SharedTile : Panels<T, BY_COLUMNS ? COLUMN_COUNT : ROW_COUNT, BY_COLUMNS ? ROW_COUNT : COLUMN_COUNT> {
  using Element = T;
  static constexpr int ROWS = ROW_COUNT, COLUMNS = COLUMN_COUNT;
  static constexpr bool IS_BY_COLUMNS = BY_COLUMNS;

  // From the start of the block's shared memory.
  u32 start;

  WB_INLINE T& at(int row, int column) const {
    return *(T*) (tile_memory() + start + this->offset(BY_COLUMNS ? column : row, (BY_COLUMNS ? row : column) * sizeof(T)));
  }
};

template <class T, int ROWS, int COLUMNS, bool BY_COLUMNS>
WB_INLINE SharedTile<T, COLUMNS, ROWS, !BY_COLUMNS> transposed(SharedTile<T, ROWS, COLUMNS, BY_COLUMNS> tile) { return {{}, tile.start}; }

// From registers, to OFFSET in the scratch memory.
template <class Shared, int OFFSET, class From>
WB_INLINE Shared shared(Thread& thread, const From& tile) {
  using T = typename From::Element;
  constexpr int MOST = Shared::IS_BY_COLUMNS ? 1 : 16 / sizeof(T), RUN = From::Columns::run() < MOST ? From::Columns::run() : MOST;
  using Wide = typename Word<RUN * sizeof(T)>::type;
  TileThread& own = TileThread::of(thread);
  Shared result{{}, (u32) own.plan.scratch + OFFSET};
  own.sync();
  if (From::is_first_holder()) {
    WB_EACH_HELD(From, r, c) if (c % RUN == 0) {
      Wide run;
      memcpy(&run, &tile.at[r][c], sizeof(run));
      *(Wide*) &result.at(From::row(r), From::column(c)) = run;
    }
  }
  own.sync();
  return result;
}

// A load that the loaders make. In a loop it has a slot at OFFSET in each stage, and otherwise one at OFFSET.
template <class Shared, int SITE, int OFFSET, bool IN_LOOP>
struct Site {
  using T = typename Shared::Element;
  using Engine = CopyEngine<Shared, SITE>;
  static constexpr int ACROSS = Shared::WIDTH / 16, DOWN = TileThread::LOADERS / ACROSS, RUN = 16 / sizeof(T);
  static constexpr int PASSES = (Shared::ROWS + DOWN - 1) / DOWN;

  // For a worker. What this site gave before is out of scope by now, so its slot is free.
  static WB_INLINE Shared take(Thread& thread) {
    TileThread& own = TileThread::of(thread);
    own.poll();
    if (IN_LOOP && own.rings[SITE].slot >= 0) leave_slot(own);
    Shared tile = next(own);
    while (!barriers(own).full.has_ended(own.rings[SITE].parity)) {}
    return tile;
  }

  static WB_INLINE Shared fill(Thread& thread, Array2<T> array, int row, int column) {
    TileThread& own = TileThread::of(thread);
    own.poll();
    Shared tile = next(own);
    Window<T> window{array, row, column};
    if constexpr (IN_LOOP) {
      bool by_engine = Engine::takes(own, window);
      own.wait_or_leave(barriers(own).empty, own.rings[SITE].parity ^ 1);
      Engine::note(own, by_engine);
      if (by_engine) Engine::start(own, tile, window, barriers(own).full);
      else load_by_threads(own, tile, window);
      // Or a loader that the engine leaves with nothing to do could miss a phase.
      leave_slot(own);
    } else {
      load_by_threads(own, tile, window);
    }
    return tile;
  }

 private:
  static WB_INLINE auto& barriers(TileThread& own) { return own.control().slots[SITE][own.rings[SITE].slot]; }

  static WB_INLINE Shared next(TileThread& own) {
    auto& ring = own.rings[SITE];
    if (++ring.slot == own.stages && IN_LOOP) ring = {0, ring.parity ^ 1};
    return {{}, (u32) (IN_LOOP ? own.plan.stages_start + ring.slot * own.plan.stage_bytes + OFFSET : OFFSET)};
  }

  static WB_INLINE void leave_slot(TileThread& own) {
    __syncwarp();
    if (threadIdx.x % 32 == 0) barriers(own).empty.arrive();
  }

  static WB_INLINE void load_by_threads(TileThread& own, Shared tile, Window<T> window) {
    u32 thread = threadIdx.x;
    if (IN_LOOP) Engine::keep_in_loop(window, thread);
    int first_row = thread % TileThread::LOADERS / ACROSS, first_run = thread % ACROSS;
    bool takes_part = Shared::ROWS >= DOWN || first_row < Shared::ROWS;
#if __CUDA_ARCH__ >= 800
    if (__builtin_expect(window.is_aligned(16), 1)) {
      if (takes_part) start_copies(tile, window, first_row, first_run);
      asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" :: "r"(shared_address(&barriers(own).full)) : "memory");
      return;
    }
#endif
    if (takes_part) copy(tile, window, first_row, first_run);
    barriers(own).full.arrive();
  }

  // A pass covers a whole number of the swizzle's periods.
  static WB_INLINE int distance(int pass, int panel) { return pass * DOWN * Shared::WIDTH + panel * Shared::PANEL_BYTES; }

#if __CUDA_ARCH__ >= 800
  static WB_INLINE void start_copies(Shared tile, Window<T> window, int first_row, int first_run) {
    // Eight neighbours take one line of the cache, even where that lies across two panels. The last take both ends of the row.
    int skipped = Shared::COUNT == 1 ? 0 : (u32) -(u64) window.at(first_row, 0) % 128 / 16;
    int first_column = (first_run + skipped) * RUN, last_column = (first_column + Shared::COLUMNS - ACROSS * RUN) % Shared::COLUMNS;
    u32 to = shared_address(&tile.at(first_row, first_column)), last_to = shared_address(&tile.at(first_row, last_column));
    auto each_run = [&](auto start_copy) {
      const T *from = window.at(first_row, first_column), *last_from = window.at(first_row, last_column);
      i64 down = (i64) DOWN * window.array.columns;
      WB_UNROLLED(pass, PASSES) {
        int row = first_row + pass * DOWN;
        WB_UNROLLED(panel, Shared::COUNT - 1) start_copy(to + distance(pass, panel), from + panel * ACROSS * RUN, row, first_column + panel * ACROSS * RUN);
        start_copy(last_to + distance(pass, 0), last_from, row, last_column);
        from += down;
        last_from += down;
      }
    };
    if (window.has_all(Shared::ROWS, Shared::COLUMNS)) {
      each_run([](u32 to, const T* from, int, int) { asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(to), "l"(from) : "memory"); });
    } else {
      // With a size of 0 it reads nothing, and writes zeros.
      each_run([&](u32 to, const T* from, int row, int column) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" :: "r"(to), "l"(from), "r"(window.has_row(row) && window.has_column(column) ? 16 : 0) : "memory");
      });
    }
  }
#endif

  static WB_INLINE void copy(Shared tile, Window<T> window, int first_row, int first_run) {
    int first_column = first_run * RUN;
    char* to = (char*) &tile.at(first_row, first_column);
#pragma unroll 2
    for (int i = 0; i < PASSES * Shared::COUNT; i++) {
      int pass = i / Shared::COUNT, panel = i % Shared::COUNT, row = first_row + pass * DOWN, column = first_column + panel * ACROSS * RUN;
      uint4 run = {};
      const T* from = window.at(row, column);
      if (window.has_row(row) && window.is_aligned(16)) {
        if (window.has_column(column)) run = *(const uint4*) from;
      } else if (window.has_row(row)) {
        T elements[RUN] = {};
        WB_UNROLLED(e, RUN) if (window.has_column(column + e)) elements[e] = from[e];
        memcpy(&run, elements, 16);
      }
      *(uint4*) (to + distance(pass, panel)) = run;
    }
  }
};

}  // namespace wb
