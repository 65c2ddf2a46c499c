// Lets g++ compile a generated .cu file, whose kernels the stand-in driver then runs.
#pragma once
#include <array>
#include <functional>
#include <tuple>
#include <utility>

#include "cuda-on-host.h"

namespace stand_in {

constexpr int SHARED_BYTES_IN_A_BLOCK = 99 << 10;

using Values = std::array<int, 32>;

// Each waits for the other threads that have not ended.
const Values& meet_warp(unsigned mask, int value);
int meet_block(bool vote);
void let_others_run();
[[noreturn]] void exit_thread();
int rank();

// Copies a launch's parameters, as the driver does, and gives one thread's work.
using Binder = std::function<std::function<void()>(void** parameters)>;
int add_kernel(const char* fatbin, const char* symbol, Binder binder);

template <class... Parameters, size_t... I>
std::function<void()> with_values(void (*kernel)(Parameters...), void** given, std::index_sequence<I...>) {
  std::tuple<Parameters...> values;
  (std::memcpy(&std::get<I>(values), given[I], sizeof(Parameters)), ...);
  return [=] { std::apply(kernel, values); };
}

template <class... Parameters>
int add_kernel(const char* fatbin, const char* symbol, void (*kernel)(Parameters...)) {
  return add_kernel(fatbin, symbol, [=](void** given) { return with_values(kernel, given, std::index_sequence_for<Parameters...>()); });
}

}  // namespace stand_in

extern uint3 threadIdx, blockIdx, blockDim, gridDim;

#ifdef KERNEL_FILE
// One block runs at a time. Unlike `static`, this word may stand beside `static` and `extern`.
#define __shared__ thread_local
#define WB_EXIT_THREAD() stand_in::exit_thread()
// The only PTX that the headers show to g++ reads the lane's number.
#define asm(...) lane = stand_in::rank() % 32

static void __syncthreads() { stand_in::meet_block(false); }
static int __syncthreads_count(bool vote) { return stand_in::meet_block(vote); }
static int __syncthreads_or(bool vote) { return stand_in::meet_block(vote) > 0; }
static void __syncwarp(unsigned mask = ~0u) { stand_in::meet_warp(mask, 0); }
static int __shfl_sync(unsigned mask, int value, int lane) { return stand_in::meet_warp(mask, value)[lane & 31]; }
static int __shfl_xor_sync(unsigned mask, int value, int bits, int = 32) { return __shfl_sync(mask, value, stand_in::rank() ^ bits); }
static void __nanosleep(unsigned) { stand_in::let_others_run(); }
static void __threadfence_block() {}
static float rsqrtf(float x) { return 1 / std::sqrt(x); }
static void __stwb(uint4* at, uint4 value) { *at = value; }
template <class T> T __ldg(const T* at) { return *at; }

static unsigned __ballot_sync(unsigned mask, bool vote) {
  const stand_in::Values& votes = stand_in::meet_warp(mask, vote);
  unsigned lanes = 0;
  for (int lane = 0; lane < 32; lane++) lanes |= (unsigned) votes[lane] << lane;
  return lanes;
}

static bool __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
static bool __all_sync(unsigned mask, bool vote) { return !__any_sync(mask, !vote); }

static ull atomicAdd(ull* cell, int value) { return std::exchange(*cell, *cell + value); }
static ull atomicAdd(ull* cell, ull value) { return std::exchange(*cell, *cell + value); }
static unsigned atomicAdd(unsigned* cell, int value) { return std::exchange(*cell, *cell + value); }
static unsigned atomicInc(unsigned* cell, int most) { return std::exchange(*cell, *cell >= most ? 0 : *cell + 1); }
static int atomicSub(int* cell, int value) { return std::exchange(*cell, *cell - value); }

// Only named, by code that none of these kernels calls.
int __fns(unsigned, unsigned, int);
int __shfl_up_sync(unsigned, int, int, int);
int __shfl_down_sync(unsigned, int, int, int);

namespace wb {
inline float approximate_exp2(float x) { return std::exp2(x); }
template <class T> T read_only(const T& cell) { return cell; }
}

#include KERNEL_FILE
#endif
