// Arrays, and how a thread notes and reports a fault. The runtime mirrors these layouts.
#pragma once

#ifdef __NVCC__
// Java has signed masks, unused names, dead code, and enum switches without a default. A kernel
// may also share its name with a C function.
#pragma nv_diag_suppress 68, 111, 128, 174, 177, 185, 338, 550, 940
#define WB_EXIT_THREAD() asm volatile("exit;")
#endif

#define WB_INLINE __device__ __forceinline__

// Some nvcc 12 write another stride into a tensor map than they are given.
#if defined(__CUDA_ARCH_FEAT_SM90_ALL) && __CUDACC_VER_MAJOR__ >= 13
#define WB_HAS_COPY_ENGINE
#endif

namespace wb {

using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

template <class T>
struct Array {
  T* data;
  int length;
  WB_INLINE T& operator[](int i) const { return data[i]; }
};

template <class T>
struct Array2 {
  T* data;
  int length, columns;
  WB_INLINE Array<T> operator[](int i) const { return {data + (i64) i * columns, columns}; }
};

template <class T>
struct Array3 {
  T* data;
  int length, rows, columns;
  WB_INLINE Array2<T> operator[](int i) const {
    return {data + (i64) i * rows * columns, rows, columns};
  }
};

template <class T>
struct Span {
  T* data;
  i64 length;
  WB_INLINE T& operator[](i64 i) const { return data[i]; }
};

// Null or a string constant: its type in the processor says all about it.
struct Known {};

template <class T>
WB_INLINE T zero() { return T{}; }

// The runtime gives a null array no address.
template <class Union, class View>
WB_INLINE Union optional(View array) { return {array.data != nullptr, array}; }

template <class View>
WB_INLINE bool never_null(View) { return false; }

// One for each stream, in device memory.
struct Channel {
  u64 grid_barrier;
  u64 failed_ticket;
  u64 replay_base;

  // A kernel in a graph has minus its step's number, and the runtime sets the base for each replay.
  WB_INLINE u64 resolve(i64 ticket) const { return ticket < 0 ? replay_base - ticket : ticket; }
};

struct Report {
  u64 ticket;
  int kernel, site;
  u32 block[3], thread[3];
  u64 values[32];
};

// One for each stream, in host memory.
struct Mailbox {
  static constexpr u32 SLOTS = 64;
  u32 written, taken;
  // The tickets between which reports found no room, and the last that the host has taken note of.
  u64 first_dropped, last_dropped, last_dropped_seen;
  Report reports[SLOTS];
  // For each report, one more than the element of a map that failed. Format 1 leaves it 0.
  u64 elements[SLOTS];
};

struct Prints;

// The first parameter of every kernel. As a __grid_constant__ it goes to a report by address, and so takes no registers.
struct Launch {
  Channel* channel;
  Mailbox* mailbox;
  Prints* prints;
  i64 ticket;
  int kernel, shared_bytes, asserts;
  // Whether no array that the kernel may write shares memory with one that it only reads.
  int apart;
};

// A value as the host reads it.
template <class T>
WB_INLINE u64 word(T value) { return (u64) value; }
WB_INLINE u64 word(float value) { return (u32) __float_as_int(value); }
WB_INLINE u64 word(double value) { return (u64) __double_as_longlong(value); }

// A trap would kill the context. After an exit, the others' barriers and shuffles still complete.
[[noreturn]] WB_INLINE void exit_thread() {
  WB_EXIT_THREAD();
  __builtin_unreachable();
}

#ifdef __NVCC__
// After all earlier stores. With a fence anywhere in a kernel, ptxas has every atomic wait for its result.
WB_INLINE void publish(volatile u32& cell, u32 value) { asm volatile("st.release.sys.u32 [%0], %1;" :: "l"(&cell), "r"(value) : "memory"); }
WB_INLINE void publish(volatile u64& cell, u64 value) { asm volatile("st.release.sys.u64 [%0], %1;" :: "l"(&cell), "l"(value) : "memory"); }
#endif

// Only a launch's first fault gets into the mailbox, so it has one writer at a time.
template <class... Words>
[[noreturn]] __device__ __noinline__ void report(const Launch& launch, int site, i64 element, Words... words) {
  Channel* channel = launch.channel;
  volatile Mailbox* mailbox = launch.mailbox;
  u64 ticket = channel->resolve(launch.ticket);
  // Millions of threads may fail, and a load does not make them take turns.
  if (*(volatile u64*) &channel->failed_ticket != ticket && atomicExch(&channel->failed_ticket, ticket) != ticket) {
    u32 written = mailbox->written;
    if (written - mailbox->taken < Mailbox::SLOTS) {
      volatile Report& out = mailbox->reports[written % Mailbox::SLOTS];
      out.ticket = ticket;
      out.kernel = launch.kernel;
      out.site = site;
      out.block[0] = blockIdx.x;
      out.block[1] = blockIdx.y;
      out.block[2] = blockIdx.z;
      out.thread[0] = threadIdx.x;
      out.thread[1] = threadIdx.y;
      out.thread[2] = threadIdx.z;
      mailbox->elements[written % Mailbox::SLOTS] = element + 1;
      volatile u64* value = out.values;
      (void(*value++ = words), ...);
      publish(mailbox->written, written + 1);
    } else {
      if (mailbox->last_dropped == mailbox->last_dropped_seen) mailbox->first_dropped = ticket;
      publish(mailbox->last_dropped, ticket);
    }
  }
  exit_thread();
}

#ifdef WB_HAS_COPY_ENGINE
// The copy engine's loads for one site of a tile kernel, which one warp of loaders starts. See tile_engine.cuh.
struct EngineLoads {
  // The word that keeps other blocks from its tensor map.
  u32* claim = nullptr;
  // The first slot's barrier; and a byte for each slot, which is 0, or one more than the parity of a load's phase.
  u32 barrier = 0, phases = 0;

  WB_INLINE void finish() {
    if (!claim) return;
    for (; phases; phases >>= 8, barrier += 16) {
      if (phases % 256) asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" :: "r"(barrier), "r"(phases % 256 - 1) : "memory");
    }
    if (threadIdx.x % 32 == 0) asm volatile("st.release.gpu.u32 [%0], 0;" :: "l"(claim) : "memory");
    claim = nullptr;
  }
};
#endif

// Lives in registers. A failed check does not branch: it keeps the first fault and carries on with
// element 0, which the runtime makes sure exists, until the next poll.
class Thread {
 public:
  const Launch& launch;
#ifdef WB_HAS_COPY_ENGINE
  mutable EngineLoads engine_loads;
#endif

  WB_INLINE explicit Thread(const Launch& launch, u32 call_depth = 0) : launch(launch), calls_(call_depth << 16 | call_depth) {}
  WB_INLINE Thread(const Launch& launch, i64 element, u32 calls) : launch(launch), element_(element), calls_(calls) {}
  WB_INLINE ~Thread() { poll(); }

  template <class View>
  WB_INLINE decltype(auto) at(View array, int index, int site) {
    bool bad = (u32) index >= (u32) array.length;
    note(bad, site, index, array.length);
    return array[bad ? 0 : index];
  }

  template <class T>
  WB_INLINE T& at(Span<T> span, i64 index, int site) {
    bool bad = (u64) index >= (u64) span.length;
    index_high_ = bad && !failed_ ? (u32) (index >> 32) : index_high_;
    length_high_ = bad && !failed_ ? (u32) (span.length >> 32) : length_high_;
    note(bad, site, (u32) index, (u32) span.length);
    return span[bad ? 0 : index];
  }

  template <class View, class Index>
  WB_INLINE decltype(auto) at_or_stop(View array, Index index, int site) {
    at(array, index, site);
    poll();
    return array[index];
  }

  // The element of a map that any fault from here on is in, or -1.
  WB_INLINE void enter(i64 element) { element_ = failed_ ? element_ : element; }

  template <class T>
  WB_INLINE T divisor(T value, int site) {
    note(value == 0, site, 0, 0);
    return value == 0 ? 1 : value;
  }

  // No site is 0, so a loop with only such checks carries one word.
  WB_INLINE void fail_if(bool bad, int site) {
    site_ = bad && !site_ ? site : site_;
    failed_ = site_;
  }

  WB_INLINE void poll() const {
    if (__builtin_expect(failed_, 0)) {
      send(site_, (u64) index_high_ << 32 | index_, (u64) length_high_ << 32 | length_);
    }
    // So that nvcc works out the details only on the way to a report, and carries none round a loop.
    failed_ = site_ = index_ = length_ = index_high_ = length_high_ = 0;
  }

  WB_INLINE void watch(int weight) {
    poll();
    until_look_ -= weight;
    if (__builtin_expect(until_look_ < 0, 0)) {
      if (!departure_ && launch_failed()) exit_thread();
      until_look_ = BETWEEN_LOOKS;
    }
  }

  WB_INLINE bool launch_failed() const {
    return *(volatile u64*) &launch.channel->failed_ticket == launch.channel->resolve(launch.ticket);
  }

  template <class... Values>
  [[noreturn]] WB_INLINE void raise(int site, Values... values) const {
    poll();
    send(site, word(values)...);
  }

  WB_INLINE i64 element() const { return element_; }

  // What the callee of a recursive call starts with.
  WB_INLINE u32 deeper(int site) const {
    poll();
    if (__builtin_expect(calls_ < 1 << 16, 0)) send(site, word(calls_));
    return calls_ - (1 << 16);
  }

  WB_INLINE u32 calls() const { return calls_; }
  WB_INLINE void shallower(u32 of_callee) { calls_ = of_callee + (1 << 16); }

  WB_INLINE bool asserts() const { return launch.asserts != 0; }

  // Before a tile kernel's loader ends, since another block may get its shared memory.
  WB_INLINE void finish_copies() const {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
#ifdef WB_HAS_COPY_ENGINE
    engine_loads.finish();
#endif
  }

 protected:
  // A tile kernel's threads wait in ways that no exit ends. So one that fails sets this, and none leaves for another block's fault.
  volatile u32* departure_ = nullptr;
  bool reports_ = true;

 private:
  // A word, since nvcc packs and unpacks a bool that branches set.
  mutable u32 failed_ = 0;
  mutable u32 site_ = 0, index_ = 0, length_ = 0, index_high_ = 0, length_high_ = 0;
  static constexpr int BETWEEN_LOOKS = 1023;
  int until_look_ = BETWEEN_LOOKS;
  i64 element_ = -1;
  // In one register: above, how many more recursive calls may begin; below, the kernel's callDepth.
  u32 calls_;

  WB_INLINE void note(bool bad, int site, u32 index, u32 length) {
    bool first = bad && !failed_;
    index_ = first ? index : index_;
    length_ = first ? length : length_;
    site_ = first ? site : site_;
    failed_ |= bad;
  }

  template <class... Words>
  [[noreturn]] WB_INLINE void send(int site, Words... words) const {
    if (!reports_) finish_copies(), exit_thread();
    if (departure_) *departure_ = 1;
    report(launch, site, element_, words...);
  }
};

// A value that came from a failed check must not reach other threads, which could then fail first.
template <class F>
WB_INLINE auto polled(const Thread& thread, F f) {
  return [&thread, f](auto... values) {
    auto result = f(values...);
    thread.poll();
    return result;
  };
}

WB_INLINE int block_size() { return blockDim.x * blockDim.y * blockDim.z; }

WB_INLINE int thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

WB_INLINE int global_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
WB_INLINE int global_y() { return blockIdx.y * blockDim.y + threadIdx.y; }
WB_INLINE int global_z() { return blockIdx.z * blockDim.z + threadIdx.z; }

// The runtime refuses any other block. Knowing it lets nvcc drop the checks on shared arrays.
template <u32 X, u32 Y, u32 Z>
WB_INLINE void assume_block() {
  const uint3 thread = threadIdx;
  const dim3 block = blockDim;
  __builtin_assume(block.x == X);
  __builtin_assume(block.y == Y);
  __builtin_assume(block.z == Z);
  __builtin_assume(thread.x < X);
  __builtin_assume(thread.y < Y);
  __builtin_assume(thread.z < Z);
}

}  // namespace wb
