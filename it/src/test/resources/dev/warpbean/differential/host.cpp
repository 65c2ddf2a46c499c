// Runs generated kernels on the host, a thread at a time. Each line of input is a kernel's number and
// an Input.java; each line of output is its outputs, or the site and values of its fault.
#include <cmath>
#include <csetjmp>
#include <cstdio>
#include <cstring>

static std::jmp_buf thread_end;

#define __device__
#define __global__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __builtin_assume(condition) if (!(condition)) __builtin_unreachable()
#define WB_EXIT_THREAD() std::longjmp(thread_end, 1)

// What the headers use of CUDA, each as its documentation defines it.
struct uint3 { unsigned x, y, z; };
struct alignas(16) uint4 { unsigned x, y, z, w; };
using dim3 = uint3;
#define __shared__
static uint3 threadIdx, blockIdx;
static const dim3 blockDim{8, 1, 1}, gridDim{3, 1, 1};
using ull = unsigned long long;

template <class To, class From>
static To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// Saturates. NaN gives the junk that the hardware gives.
template <class T>
static T truncated(double x) {
  const T least = (T) (1ull << (sizeof(T) * 8 - 1));
  return x != x || x <= (double) least ? least : x >= -(double) least ? ~least : (T) x;
}

static int __float_as_int(float x) { return same_bits<int>(x); }
static float __int_as_float(int x) { return same_bits<float>(x); }
static long long __double_as_longlong(double x) { return same_bits<long long>(x); }
static double __longlong_as_double(long long x) { return same_bits<double>(x); }
static int __float2int_rz(float x) { return truncated<int>(x); }
static int __double2int_rz(double x) { return truncated<int>(x); }
static long long __float2ll_rz(float x) { return truncated<long long>(x); }
static long long __double2ll_rz(double x) { return truncated<long long>(x); }
static float __fmul_rn(float a, float b) { return a * b; }
static double __dmul_rn(double a, double b) { return a * b; }
static float __fdiv_rn(float a, float b) { return a / b; }
static double __ddiv_rn(double a, double b) { return a / b; }
static float __fdividef(float a, float b) { return a / b; }
static float __fsqrt_rn(float x) { return std::sqrt(x); }
static double __dsqrt_rn(double x) { return std::sqrt(x); }
static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __popcll(ull x) { return __builtin_popcountll(x); }
static int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
static int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
static long long __mul64hi(long long a, long long b) { return (__int128) a * b >> 64; }
static ull __umul64hi(ull a, ull b) { return (unsigned __int128) a * b >> 64; }
static void __threadfence_system() {}
static void __threadfence() {}
static void __syncthreads() {}
static bool __isShared(const void*) { return false; }

static ull __brevll(ull x) {
  ull reversed = 0;
  for (int bit = 0; bit < 64; bit++) reversed |= (x >> bit & 1) << (63 - bit);
  return reversed;
}

static unsigned __brev(unsigned x) { return __brevll(x) >> 32; }

static unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  ull bytes = (ull) high << 32 | low;
  unsigned picked = 0;
  for (int i = 0; i < 4; i++) picked |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return picked;
}

static ull atomicExch(ull* cell, ull value) {
  ull old = *cell;
  *cell = value;
  return old;
}

static unsigned atomicXor(unsigned* cell, unsigned value) { return (*cell ^= value) ^ value; }

// Only named, by atomics that no subject calls.
template <class T, class... Rest> T atomicAdd(T*, Rest...);
template <class T, class... Rest> T atomicMin(T*, Rest...);
template <class T, class... Rest> T atomicMax(T*, Rest...);
template <class T, class... Rest> T atomicInc(T*, Rest...);
template <class T, class... Rest> T atomicDec(T*, Rest...);
template <class T, class... Rest> T atomicOr(T*, Rest...);
template <class T, class... Rest> T atomicCAS(T*, Rest...);
unsigned atomicExch(unsigned*, unsigned);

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
T read_only(const T& cell) { return *(const T*) ((const char*) &at_launch + ((const char*) &cell - (const char*) &memory)); }

inline float float16_to_float(short half) { return same_bits<_Float16>(half); }
inline short float_to_float16(float x) { return same_bits<short>((_Float16) x); }
}

#include "Subjects.cu"

int main() {
  using namespace kernels;
  using Longs = wb::Array<long long>;
  using Ints = wb::Array<int>;
  void (*const all[])(wb::Launch, Longs, Longs, Ints, Ints, wb::Array2<int>, wb::Span<int>, int, int, int) = {KERNELS};
  static wb::Mailbox mailbox;
  for (int kernel, a, b, s, rows, columns, offset, aliased, n, p, who; std::scanf("%d", &kernel) == 1;) {
    memory = {};
    for (long long& value : memory.in) std::scanf("%lld", &value);
    std::scanf("%d %d %d %d %d %d %d %d %d %d", &a, &b, &s, &rows, &columns, &offset, &aliased, &n, &p, &who);
    for (int i = 0; i < 4 * ROOM; i++) memory.pool[i] = i * 7 % 13 % 8;
    at_launch = memory;
    mailbox = {};
    wb::Channel channel{};
    int* first = memory.pool + offset;
    if (setjmp(thread_end) == 0) {
      // The others only clear their share of the shared arrays, so they go first.
      for (unsigned turn = 1; turn <= gridDim.x * blockDim.x; turn++) {
        threadIdx.x = (who + turn) % blockDim.x;
        blockIdx.x = (who + turn) / blockDim.x % gridDim.x;
        all[kernel]({&channel, &mailbox, nullptr, 1, 0, 0, 0, !aliased}, {memory.in, 16}, {memory.out, 32}, {first, a},
                    aliased ? Ints{first, a} : Ints{first + ROOM, b}, {first + 3 * ROOM, rows, rows > 0 ? columns : 0},
                    {first + 2 * ROOM, s}, n, p, who);
      }
      unsigned hash = 1;
      for (int value : memory.pool) hash = hash * 31 + value;
      for (int i = 0; i < 32; i++) std::printf(i == 0 ? "[%lld" : ", %lld", memory.out[i]);
      std::printf("] %d\n", hash);
    } else {
      const wb::Report& report = mailbox.reports[0];
      std::printf("%d %lld %lld\n", report.site, report.values[0], report.values[1]);
    }
  }
}
