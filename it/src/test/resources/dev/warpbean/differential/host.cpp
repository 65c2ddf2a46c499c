// Runs generated kernels on the host, a thread at a time. Each line of input is a version's number, whether
// it has a waiter, and an Input.java. Each line of output is its outputs; or its fault's site, its steps and the fault's values.
#include <sys/mman.h>

#include <csetjmp>
#include <cstdio>

#include "cuda-on-host.h"

static std::jmp_buf thread_end;

#define WB_EXIT_THREAD() std::longjmp(thread_end, 1)
#define __shared__

static uint3 threadIdx, blockIdx;
static const dim3 blockDim{8, 1, 1}, gridDim{3, 1, 1};

static void __syncthreads() {}

constexpr int ROOM = 1024;

struct alignas(16) Memory {
  int pool[4 * ROOM];
  long long in[16], out[32];
};

static Memory memory, at_launch;

// These are PTX in the real headers.
namespace wb {
// A read-only load may give what was there when the launch began.
template <class T>
T read_only(const T& cell) { size_t offset = (size_t) &cell - (size_t) &memory;
  return offset < sizeof memory ? *(const T*) ((const char*) &at_launch + offset) : cell; }

inline float float16_to_float(short half) { return same_bits<_Float16>(half); }
inline short float_to_float16(float x) { return same_bits<short>((_Float16) x); }
}

#include "Subjects.cu"

static const char* place(size_t address, const char* bytes, size_t count) {
  void* copy = mmap((void*) address, count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  return (const char*) std::memcpy(copy, bytes, count);
}

template <class T>
static void define(T& variable, const char* bytes) {
  std::memcpy(&variable, bytes, sizeof variable);
}

int main() {
  using namespace kernels;
#include "statics.h"
  using Longs = wb::Array<long long>;
  using Ints = wb::Array<int>;
#define PARAMETERS wb::Launch launch, Longs p0, Longs p1, Ints p2, Ints p3, wb::Array2<int> p4, wb::Span<int> p5, int p6, int p7, int p8
#define ARGUMENTS launch, p0, p1, p2, p3, p4, p5, p6, p7, p8
  void (*const all[])(PARAMETERS) = {
#include "versions.h"
  };
  static wb::Mailbox mailbox;
  for (int kernel, waits, a, b, s, rows, columns, offset, aliased, n, p, who; std::scanf("%d %d", &kernel, &waits) == 2;) {
    memory = {};
    for (long long& value : memory.in) std::scanf("%lld", &value);
    std::scanf("%d %d %d %d %d %d %d %d %d %d", &a, &b, &s, &rows, &columns, &offset, &aliased, &n, &p, &who);
    for (int i = 0; i < 4 * ROOM; i++) memory.pool[i] = i * 7 % 13 % 8;
    at_launch = memory;
    mailbox = {};
    wb::Channel channel{};
    int* first = memory.pool + offset;
    auto run = [&](unsigned thread) {
      threadIdx.x = thread % blockDim.x;
      blockIdx.x = thread / blockDim.x % gridDim.x;
      if (setjmp(thread_end) != 0) return;
      all[kernel]({&channel, &mailbox, nullptr, 1, 0, 0, 0, !aliased}, {memory.in, 16}, {memory.out, 32}, {first, a},
                  aliased ? Ints{first, a} : Ints{first + ROOM, b}, {first + 3 * ROOM, rows, rows > 0 ? columns : 0},
                  {first + 2 * ROOM, s}, n, p, who);
    };
    // The others only clear their share of the shared arrays, so they go first. One that waits goes last.
    for (unsigned turn = 1, threads = gridDim.x * blockDim.x; turn <= threads; turn++) {
      if (!waits || (who + turn) % threads != (who ^ 1)) run(who + turn);
    }
    if (waits) run(who ^ 1);
    if (mailbox.written == 0) {
      unsigned hash = 1;
      for (int value : memory.pool) hash = hash * 31 + value;
      for (int i = 0; i < 32; i++) std::printf(i == 0 ? "[%lld" : ", %lld", memory.out[i]);
      std::printf("] %d\n", hash);
    } else {
      const wb::Report& report = mailbox.reports[0];
      std::printf("%d %lld", report.site, memory.out[2]);
      for (long long value : report.values) std::printf(" %lld", value);
      std::printf("\n");
    }
  }
}
