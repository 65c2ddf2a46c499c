// Runs a grid on the host: one block after another, each thread as a coroutine.
#include <ucontext.h>

#include <algorithm>
#include <vector>

#include "stand-in.h"

uint3 threadIdx, blockIdx, blockDim, gridDim;

namespace wb {
thread_local uint4 launch_sized[stand_in::SHARED_BYTES_IN_A_BLOCK / 16], for_tiles[stand_in::SHARED_BYTES_IN_A_BLOCK / 16];
}

namespace stand_in {

constexpr char JUNK = 0x7f;

enum State { READY, AT_WARP, AT_BLOCK, ENDED };

struct Thread {
  ucontext_t context;
  State state;
  unsigned mask;
  int given, votes;
  Values met;
  char stack[64 << 10];
};

static Thread threads[1024];
static ucontext_t scheduler;
static int current, count;
static std::function<void()> body;

int rank() { return current; }

static Thread& wait(State state, unsigned mask, int given) {
  Thread& own = threads[current];
  own.state = state;
  own.mask = mask;
  own.given = given;
  swapcontext(&own.context, &scheduler);
  return own;
}

const Values& meet_warp(unsigned mask, int value) { return wait(AT_WARP, mask, value).met; }
int meet_block(bool vote) { return wait(AT_BLOCK, 0, vote).votes; }

void let_others_run() { wait(READY, 0, 0); }

void exit_thread() {
  wait(ENDED, 0, 0);
  __builtin_unreachable();
}

static int count_in(State state) {
  return std::count_if(threads, threads + count, [=](Thread& thread) { return thread.state == state; });
}

static void release_warp(int first, unsigned mask) {
  std::vector<Thread*> present;
  Values values{};
  for (int lane = 0; lane < 32 && first + lane < count; lane++) {
    Thread& thread = threads[first + lane];
    if (!(mask >> lane & 1) || thread.state == ENDED) continue;
    if (thread.state != AT_WARP || thread.mask != mask) return;
    values[lane] = thread.given;
    present.push_back(&thread);
  }
  for (Thread* thread : present) {
    thread->met = values;
    thread->state = READY;
  }
}

static void release() {
  for (int i = 0; i < count; i++) {
    if (threads[i].state == AT_WARP) release_warp(i & -32, threads[i].mask);
  }
  if (count_in(AT_BLOCK) + count_in(ENDED) < count) return;
  int votes = std::count_if(threads, threads + count, [](Thread& thread) { return thread.given; });
  for (int i = 0; i < count; i++) {
    threads[i].votes = votes;
    if (threads[i].state == AT_BLOCK) threads[i].state = READY;
  }
}

static uint3 index_in(dim3 size, unsigned rank) { return {rank % size.x, rank / size.x % size.y, rank / size.x / size.y}; }

static void run_thread() {
  body();
  exit_thread();
}

static bool run_block() {
  for (int i = 0; i < count; i++) {
    getcontext(&threads[i].context);
    threads[i].context.uc_stack = {threads[i].stack, 0, sizeof threads[i].stack};
    makecontext(&threads[i].context, run_thread, 0);
    threads[i].state = READY;
  }
  while (count_in(READY) > 0) {
    for (current = 0; current < count; current++) {
      threadIdx = index_in(blockDim, current);
      if (threads[current].state == READY) swapcontext(&scheduler, &threads[current].context);
    }
    release();
  }
  return count_in(ENDED) == count;
}

// False if threads wait for each other in vain, or if tiles are written past the shared memory that was asked for.
bool run_grid(dim3 grid, dim3 block, unsigned shared_bytes, std::function<void()> thread) {
  gridDim = grid;
  blockDim = block;
  count = block.x * block.y * block.z;
  body = thread;
  for (unsigned i = 0; i < grid.x * grid.y * grid.z; i++) {
    blockIdx = index_in(grid, i);
    char* tiles = (char*) std::memset(wb::for_tiles, JUNK, sizeof wb::for_tiles);
    if (!run_block() || std::any_of(tiles + shared_bytes, tiles + sizeof wb::for_tiles, [](char byte) { return byte != JUNK; })) return false;
  }
  return true;
}

}  // namespace stand_in
