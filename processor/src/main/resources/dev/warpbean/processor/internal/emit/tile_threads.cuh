// The threads of a tile kernel's block, and how they wait for each other. TilePlan lays out its shared memory.
#pragma once
#include "core.cuh"

namespace wb {

WB_INLINE char* tile_memory() {
  extern __shared__ __align__(1024) uint4 for_tiles[];
  return (char*) for_tiles;
}

#if __CUDA_ARCH__ >= 800
WB_INLINE u32 shared_address(const void* data) { return (u32) __cvta_generic_to_shared(data); }

// Its phases are numbered from 0, and each ends once `count` threads have arrived.
struct Barrier {
  u64 state;

  WB_INLINE void start(u32 count) { asm volatile("mbarrier.init.shared.b64 [%0], %1;" :: "r"(shared_address(this)), "r"(count) : "memory"); }
  WB_INLINE void arrive() { asm volatile("{ .reg .b64 old; mbarrier.arrive.shared.b64 old, [%0]; }" :: "r"(shared_address(this)) : "memory"); }

  WB_INLINE bool has_ended(u32 parity) {
    u32 ended;
#if __CUDA_ARCH__ >= 900
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" : "=r"(ended) : "r"(shared_address(this)), "r"(parity) : "memory");
#else
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" : "=r"(ended) : "r"(shared_address(this)), "r"(parity) : "memory");
#endif
    return ended;
  }
};
#else
struct Barrier {
  u32 arrivals, count;

  WB_INLINE void start(u32 threads) { *this = {0, threads}; }

  WB_INLINE void arrive() {
    __threadfence_block();
    atomicAdd(&arrivals, 1);
  }

  WB_INLINE bool has_ended(u32 parity) {
    bool ended = *(volatile u32*) &arrivals / count % 2 != parity;
    if (!ended) __nanosleep(20);
    __threadfence_block();
    return ended;
  }
};
#endif

// The start of shared memory. A block without loaders has room for the first word only.
struct TileControl {
  static constexpr int MOST_SITES = 15, MOST_STAGES = 4;
  u32 departure;
  Barrier workers, everyone;
  struct { Barrier full, empty; } slots[MOST_SITES][MOST_STAGES];
};
static_assert(sizeof(TileControl) <= 1024);

// What TilePlan has decided for a kernel.
struct TilePlan {
  int workers;
  // How many loads go straight to shared memory. With none, the block has no loaders.
  int sites;
  // The scratch memory starts at scratch; the stages at stages_start, one after another.
  int scratch, stages_start, stage_bytes;
  // Whether the kernel stores to an array that it also reads.
  bool rereads;
  // How many rows of the grid run together, so that the L2 cache keeps their operands.
  int band;
};

// Workers hold the tiles. Loaders run the same scalar code ahead of them, and do nothing else but fill slots of shared memory.
class TileThread : public Thread {
 public:
  static constexpr int LOADERS = 128;

  const TilePlan plan;
  int block_x = blockIdx.x, block_y = blockIdx.y, stages = 1, loader_warp = -1;

  // For each site, the slot in use, and the parity of the pass through its slots.
  struct { int slot = -1; u32 parity = 0; } rings[TileControl::MOST_SITES];

  // For each site, its last load, and how many in a row from that array the copy engine could have made. Its first two count from -2.
  struct { const void* data = nullptr; int length = 0, columns = 0, row = 0, loads = -2; } sources[TileControl::MOST_SITES];

  // Whether the block may have stored to an array that it loads from.
  bool has_stored = false;

  WB_INLINE TileThread(const Launch& launch, TilePlan plan) : Thread(launch), plan(plan) {
    if (plan.band > 1 && gridDim.x < 1 << 24) {
      u32 first = blockIdx.y / plan.band * plan.band, place = (blockIdx.y - first) * gridDim.x + blockIdx.x;
      u32 rows = gridDim.y - first < plan.band ? gridDim.y - first : plan.band;
      block_x = place / rows;
      block_y = first + place % rows;
    }
    enter((i64) block_y << 32 | block_x);
    if (plan.stage_bytes > 0) stages = (launch.shared_bytes - plan.stages_start) / plan.stage_bytes;
    departure_ = &control().departure;
    if (plan.sites > 0) start_barriers();
  }

  static WB_INLINE TileThread& of(Thread& thread) { return static_cast<TileThread&>(thread); }
  static WB_INLINE TileControl& control() { return *(TileControl*) tile_memory(); }
  WB_INLINE char* scratch() const { return tile_memory() + plan.scratch; }

  WB_INLINE bool is_first() const { return threadIdx.x == 0; }

  // The same for a whole warp, in a way that nvcc can see.
  WB_INLINE bool is_loader() const { return __shfl_sync(~0u, (int) threadIdx.x / 128, 0) >= plan.workers / 128; }

  // The workers get to any fault in scalar code too, and may have an earlier one to report.
  WB_INLINE void become_loader() {
    reports_ = false;
    loader_warp = __shfl_sync(~0u, threadIdx.x % LOADERS / 32, 0);
  }

  // A barrier for the workers. If one has failed, it ends them all.
  WB_INLINE void sync() {
    poll();
    if (plan.sites > 0) {
      meet(control().workers, workers_parity_);
    } else if (__syncthreads_count(true) != plan.workers) {
      exit_thread();
    }
  }

  // The two stand around each store, for loaders too, so that the block's accesses have the order of its code.
  WB_INLINE void before_store() {
    poll();
    if (may_reread()) sync_everyone();
  }

  WB_INLINE void after_store() {
    if (may_reread()) sync_everyone();
    else if (reports_) sync();
  }

  // By a whole warp. It gives up only if the phase had not ended when a worker had already failed.
  WB_INLINE void wait_or_leave(Barrier& barrier, u32 parity) {
    if (__all_sync(~0u, barrier.has_ended(parity))) return;
    while (true) {
      bool abandoned = __any_sync(~0u, *departure_);
      if (__all_sync(~0u, barrier.has_ended(parity))) return;
      if (abandoned) {
        finish_copies();
        exit_thread();
      }
    }
  }

 private:
  u32 workers_parity_ = 0, everyone_parity_ = 0;

  WB_INLINE bool may_reread() const { return plan.rereads || !launch.apart; }

  WB_INLINE void sync_everyone() {
    if (plan.sites == 0) return sync();
    poll();
    finish_copies();
    has_stored = true;
    meet(control().everyone, everyone_parity_);
  }

  WB_INLINE void meet(Barrier& barrier, u32& parity) {
    __syncwarp();
    if (__ballot_sync(~0u, true) != ~0u) exit_thread();
    if (threadIdx.x % 32 == 0) barrier.arrive();
    wait_or_leave(barrier, parity);
    parity ^= 1;
  }

  WB_INLINE void start_barriers() {
    if (threadIdx.x < plan.sites * TileControl::MOST_STAGES) {
      auto& slot = control().slots[threadIdx.x / TileControl::MOST_STAGES][threadIdx.x % TileControl::MOST_STAGES];
      slot.full.start(LOADERS);
      slot.empty.start((plan.workers + LOADERS) / 32);
    } else if (threadIdx.x == plan.workers) {
      control().departure = 0;
      control().workers.start(plan.workers / 32);
      control().everyone.start((plan.workers + LOADERS) / 32);
    }
    __syncthreads();
  }
};

// On Hopper, loaders give most of their registers to two groups of workers.
template <int WORKERS>
WB_INLINE void start_loading(Thread& thread) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  if (WORKERS == 256) asm volatile("setmaxnreg.dec.sync.aligned.u32 56;");
#endif
  TileThread::of(thread).become_loader();
}

template <int WORKERS>
WB_INLINE void start_working() {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  if (WORKERS == 256) asm volatile("setmaxnreg.inc.sync.aligned.u32 224;");
#endif
}

}  // namespace wb
