// Loads by Hopper's copy engine. It reads a tensor map in global memory, which a block makes for itself, as JCuda cannot.
#pragma once
#include "tile_memory.cuh"

namespace wb {

#ifdef WB_HAS_COPY_ENGINE
// Enough for all the large slots that a card's shared memory can hold, so a search for a free map ends.
struct TensorMaps {
  static constexpr int LEAST_SLOT_BYTES = 8 << 10, FOR_A_MULTIPROCESSOR = 228 / 8, COUNT = 144 * FOR_A_MULTIPROCESSOR;
  struct alignas(128) { u32 words[32]; } maps[COUNT];
  u32 claims[COUNT];

  static WB_INLINE TensorMaps& all() {
    static TensorMaps of_this_module;
    return of_this_module;
  }

  // By a whole warp.
  static WB_INLINE u32* claim() {
    u32 multiprocessor, warp;
    asm volatile("mov.u32 %0, %%smid; mov.u32 %1, %%warpid;" : "=r"(multiprocessor), "=r"(warp));
    for (u32 place = __shfl_sync(~0u, multiprocessor * FOR_A_MULTIPROCESSOR + warp % FOR_A_MULTIPROCESSOR, 0);; place++) {
      u32 *word = &all().claims[place % COUNT], taken = 0;
      if (threadIdx.x % 32 == 0) asm volatile("atom.acquire.gpu.exch.b32 %0, [%1], 1;" : "=r"(taken) : "l"(word) : "memory");
      if (!__any_sync(~0u, taken)) return word;
    }
  }

  static WB_INLINE const void* claimed_by(const u32* claim) { return &all().maps[claim - all().claims]; }
};

// Each warp of loaders serves one site. All its branches are the same for the whole warp, or ptxas makes the loop too slow to keep up.
template <class Shared, int SITE>
struct CopyEngine {
  using T = typename Shared::Element;
  static constexpr int BYTES = Shared::COUNT * Shared::PANEL_BYTES;
  static constexpr bool IS_USED = SITE < TileThread::LOADERS / 32 && BYTES >= TensorMaps::LEAST_SLOT_BYTES;

  // One instruction copies at most this many rows of a panel.
  static constexpr int ROWS = Shared::ROWS < 256 ? Shared::ROWS : 256, COLUMNS = Shared::WIDTH / sizeof(T);

  // A map takes as long to make as the engine saves on this many loads. So threads make that many from an array, unless the site's
  // second load shows that more lie ahead. By then the engine is done with any earlier map.
  static constexpr int FIRST = 10;
  static_assert(FIRST > TileControl::MOST_STAGES);

  // Before the wait for the slot. The engine might not see what threads have stored.
  static WB_INLINE bool takes(TileThread& own, Window<T> window) {
    if (!IS_USED) return false;
    auto& source = own.sources[SITE];
    Array2<T> array = window.array;
    bool suits = window.is_aligned(16) && window.has_row(0) && window.has_column(0) && !own.has_stored;
    bool is_same = source.data == array.data && source.length == array.length && source.columns == array.columns;
    int loads = !suits ? 0 : !is_same ? 1 : source.loads + (source.loads <= FIRST);
    if (__builtin_expect(source.loads < 0, 0)) {
      int ahead = window.row != source.row ? ((u32) array.length - window.row) / Shared::ROWS : ((u32) array.columns - window.column) / Shared::COLUMNS;
      loads = source.loads == -2 ? -1 : suits && is_same && ahead >= FIRST ? FIRST : 0;
    }
    source = {array.data, array.length, array.columns, window.row, loads};
    if (source.loads == FIRST && own.loader_warp == SITE && !own.engine_loads.claim) {
      own.engine_loads = {TensorMaps::claim(), shared_address(&own.control().slots[SITE][0].full)};
    }
    return source.loads >= FIRST;
  }

  // Where threads make few loads, this keeps nvcc from holding what they need in registers through the whole loop.
  static WB_INLINE void keep_in_loop(Window<T>& window, u32& thread) {
    if (IS_USED) asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread), "+r"(window.array.length), "+r"(window.array.columns), "+r"(window.row), "+r"(window.column));
  }

  // Once the slot is empty, whoever fills it.
  static WB_INLINE void note(TileThread& own, bool by_engine) {
    auto ring = own.rings[SITE];
    u32& phases = own.engine_loads.phases;
    if (IS_USED && own.loader_warp == SITE) phases = phases & ~(255u << 8 * ring.slot) | (by_engine ? ring.parity + 1 : 0) << 8 * ring.slot;
  }

  // One thread arrives for all loaders, so the phase ends even if others have left after a fault.
  static WB_INLINE void start(TileThread& own, Shared tile, Window<T> window, Barrier& full) {
    if (own.loader_warp != SITE) return;
    const void* map = TensorMaps::claimed_by(own.engine_loads.claim);
    if (own.sources[SITE].loads == FIRST) make_map(map, (u32*) (tile_memory() + tile.start), window.array);
    if (threadIdx.x % 32 != 0) return;
    u32 barrier = shared_address(&full), to = shared_address(tile_memory()) + tile.start;
    asm volatile("mbarrier.expect_tx.shared.b64 [%0], %1; mbarrier.arrive.shared.b64 _, [%0], %2;"
                 :: "r"(barrier), "n"(BYTES), "n"(TileThread::LOADERS) : "memory");
    WB_UNROLLED(panel, Shared::COUNT) WB_UNROLLED(part, Shared::ROWS / ROWS) {
      asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                   :: "r"(to + Shared::unswizzled(part * ROWS, panel * Shared::WIDTH)), "l"(map),
                      "r"((u32) window.column + panel * COLUMNS), "r"((u32) window.row + part * ROWS), "r"(barrier) : "memory");
    }
  }

 private:
  static_assert(sizeof(TileControl::slots[0][0]) == 16 && TileControl::MOST_STAGES <= 4, "as EngineLoads expects");

  // By a whole warp, in the empty slot. The elements are unsigned numbers to the engine, and what lies outside is zero.
  static WB_INLINE void make_map(const void* map, u32* draft, Array2<T> array) {
    constexpr int SWIZZLE = Shared::WIDTH == 128 ? 3 : Shared::WIDTH / 32;
    draft[threadIdx.x % 32] = 0;
    __syncwarp();
#define WB_SET(field, bits, value) "tensormap.replace.tile." #field ".shared::cta.b1024.b" #bits " [%0], " value ";"
    if (threadIdx.x % 32 == 0) {
      asm volatile(WB_SET(global_address, 64, "%1") WB_SET(rank, 32, "1") WB_SET(global_dim, 32, "0, %2") WB_SET(global_dim, 32, "1, %3")
                   WB_SET(global_stride, 64, "0, %4") WB_SET(box_dim, 32, "0, %5") WB_SET(box_dim, 32, "1, %6")
                   WB_SET(element_stride, 32, "0, 1") WB_SET(element_stride, 32, "1, 1") WB_SET(elemtype, 32, "%7")
                   WB_SET(interleave_layout, 32, "0") WB_SET(swizzle_mode, 32, "%8") WB_SET(fill_mode, 32, "0")
                   :: "r"(shared_address(draft)), "l"(array.data), "r"(array.columns), "r"(array.length), "l"((u64) array.columns * sizeof(T)),
                      "n"(COLUMNS), "n"(ROWS), "n"((int) sizeof(T) / 2), "n"(SWIZZLE) : "memory");
    }
#undef WB_SET
    __syncwarp();
    // The empty group is there because ptxas does not wait for the fence before it.
    asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
                 "fence.proxy.tensormap::generic.acquire.gpu [%2], 128; cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0; fence.proxy.async.shared::cta;"
                 :: "l"(__cvta_generic_to_global(map)), "r"(shared_address(draft)), "l"(map) : "memory");
    __syncwarp();
  }
};
#else
template <class Shared, int SITE>
struct CopyEngine {
  using T = typename Shared::Element;
  static WB_INLINE bool takes(TileThread&, Window<T>) { return false; }
  static WB_INLINE void keep_in_loop(Window<T>&, u32&) {}
  static WB_INLINE void note(TileThread&, bool) {}
  static WB_INLINE void start(TileThread&, Shared, Window<T>, Barrier&) {}
};
#endif

}  // namespace wb
