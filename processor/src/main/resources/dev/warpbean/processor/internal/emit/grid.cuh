// The grid barrier. Cooperative groups' own would wait forever for a block that had faulted.
#pragma once
#include "core.cuh"

namespace wb {

// One word, which the runtime zeroes: blocks that wait, blocks that have ended, and the round.
constexpr u64 ONE_WAITING = 1, ONE_ENDED = 1ull << 24, ONE_ROUND = 1ull << 48;

struct BlockInGrid {
  int unfinished_threads;
  u32 election;
};

WB_INLINE BlockInGrid& block_in_grid() {
  __shared__ BlockInGrid block;
  return block;
}

// Counts this block as waiting or ended, and starts the next round if it was the last. Returns this one.
WB_INLINE u64 count_block(u64* barrier, u64 as) {
  __threadfence();
  u64 state = atomicAdd(barrier, as) + as;
  u64 waiting = state % ONE_ENDED, ended = state % ONE_ROUND / ONE_ENDED;
  if (waiting != 0 && waiting + ended == gridDim.x * gridDim.y * gridDim.z) {
    atomicAdd(barrier, ONE_ROUND - waiting);
  }
  return state / ONE_ROUND;
}

// As at a block's barrier, nobody waits for a thread that has returned. A barrier must follow its making.
class GridMember {
 public:
  WB_INLINE explicit GridMember(const Thread& thread) : thread_(thread) {
    if (thread_rank() == 0) block_in_grid() = {block_size(), 0};
  }

  WB_INLINE ~GridMember() {
    thread_.poll();
    __threadfence();
    if (atomicSub(&block_in_grid().unfinished_threads, 1) == 1) {
      count_block(&thread_.launch.channel->grid_barrier, ONE_ENDED);
    }
  }

 private:
  const Thread& thread_;
};

WB_INLINE void grid_sync(const Thread& thread) {
  int present = __syncthreads_count(true);
  bool leads = present == block_size() ? thread_rank() == 0 : atomicInc(&block_in_grid().election, present - 1) == 0;
  bool failed = false;
  if (leads) {
    u64* barrier = &thread.launch.channel->grid_barrier;
    u64 round = count_block(barrier, ONE_WAITING);
    bool released;
    do {
      released = *(volatile u64*) barrier / ONE_ROUND != round;
      failed = thread.launch_failed();
    } while (!released && !failed);
    __threadfence();
  }
  if (__syncthreads_or(failed)) exit_thread();
}

}  // namespace wb
