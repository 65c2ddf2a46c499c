// What one thread of a kernel uses of CUDA, for g++, each as its documentation defines it.
#pragma once
#include <cmath>
#include <cstring>
#include <utility>

#define __constant__
#define __device__
#define __host__
#define __align__(bytes)
#define __global__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __builtin_assume(condition) if (!(condition)) __builtin_unreachable()

struct alignas(8) uint2 { unsigned x, y; };
struct uint3 { unsigned x, y, z; };
struct alignas(16) uint4 { unsigned x, y, z, w; };
using dim3 = uint3;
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

template <class T>
static T sum_rounded_down(T a, T b) {
  T sum = a + b, b_part = sum - a, lost = (a - (sum - b_part)) + (b - b_part);
  return lost < 0 ? std::nextafter(sum, -(T) INFINITY) : sum;
}

static float __fadd_rd(float a, float b) { return sum_rounded_down(a, b); }
static double __dadd_rd(double a, double b) { return sum_rounded_down(a, b); }
static int __float_as_int(float x) { return same_bits<int>(x); }
static float __int_as_float(int x) { return same_bits<float>(x); }
static long long __double_as_longlong(double x) { return same_bits<long long>(x); }
static double __longlong_as_double(long long x) { return same_bits<double>(x); }
static int __float2int_rz(float x) { return x != x ? 0 : truncated<int>(x); }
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
static int __ffs(int x) { return __builtin_ffs(x); }
static int __popc(unsigned x) { return __builtin_popcount(x); }
static int __popcll(ull x) { return __builtin_popcountll(x); }
static int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
static int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
static long long __mul64hi(long long a, long long b) { return (__int128) a * b >> 64; }
static ull __umul64hi(ull a, ull b) { return (unsigned __int128) a * b >> 64; }
static void __threadfence_system() {}
static void __threadfence() {}
static bool __isShared(const void*) { return false; }
static bool __isGlobal(const void*) { return true; }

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

namespace wb {
template <class T>
void publish(volatile T& cell, T value) { cell = value; }
}

static ull atomicExch(ull* cell, ull value) {
  ull old = *cell;
  *cell = value;
  return old;
}

template <class T>
static T atomicXor(T* cell, T value) {
  return (*cell ^= value) ^ value;
}

template <class T, class Value>
static T atomicOr(T* cell, Value value) {
  return std::exchange(*cell, *cell | value);
}

template <class T>
static T atomicCAS(T* cell, T expected, T value) {
  T old = *cell;
  *cell = old == expected ? value : old;
  return old;
}

// Only named, by atomics that no subject calls.
template <class T, class... Rest> T atomicAdd(T*, Rest...);
template <class T, class... Rest> T atomicMin(T*, Rest...);
template <class T, class... Rest> T atomicMax(T*, Rest...);
template <class T, class... Rest> T atomicInc(T*, Rest...);
template <class T, class... Rest> T atomicDec(T*, Rest...);


unsigned atomicExch(unsigned*, unsigned);
