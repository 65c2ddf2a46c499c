// The static methods of Integer, Long, Float, Double and the other boxes.
#pragma once
#include "arithmetic.cuh"

namespace wb {

using i8 = signed char;
using u16 = unsigned short;

WB_INLINE int float_to_raw_int_bits(float x) { return __float_as_int(x); }
WB_INLINE i64 double_to_raw_long_bits(double x) { return __double_as_longlong(x); }
WB_INLINE int float_to_int_bits(float x) { return x != x ? 0x7fc00000 : __float_as_int(x); }
WB_INLINE i64 double_to_long_bits(double x) { return x != x ? 0x7ff8LL << 48 : __double_as_longlong(x); }
WB_INLINE float int_bits_to_float(int bits) { return __int_as_float(bits); }
WB_INLINE double long_bits_to_double(i64 bits) { return __longlong_as_double(bits); }

template <class T> WB_INLINE bool is_nan(T x) { return x != x; }
template <class T> WB_INLINE bool is_infinite(T x) { return ::fabs(x) == (T) __builtin_huge_val(); }
template <class T> WB_INLINE bool is_finite(T x) { return ::fabs(x) < (T) __builtin_huge_val(); }

WB_INLINE bool logical_and(bool a, bool b) { return a && b; }
WB_INLINE bool logical_or(bool a, bool b) { return a || b; }
WB_INLINE bool logical_xor(bool a, bool b) { return a != b; }

// Types narrower than int give the difference.
template <class T>
WB_INLINE int compare(T a, T b) {
  if constexpr (sizeof(T) < sizeof(int)) return a - b;
  else return a < b ? -1 : a > b;
}

WB_INLINE int compare(float a, float b) {
  return a < b ? -1 : a > b ? 1 : compare(float_to_int_bits(a), float_to_int_bits(b));
}

WB_INLINE int compare(double a, double b) {
  return a < b ? -1 : a > b ? 1 : compare(double_to_long_bits(a), double_to_long_bits(b));
}

template <class T> WB_INLINE bool same_value(T a, T b) { return compare(a, b) == 0; }

template <class T> WB_INLINE int hash_code(T x) { return x; }
WB_INLINE int hash_code(bool x) { return x ? 1231 : 1237; }
WB_INLINE int hash_code(i64 x) { return (int) (x ^ ushr(x, 32)); }
WB_INLINE int hash_code(float x) { return float_to_int_bits(x); }
WB_INLINE int hash_code(double x) { return hash_code(double_to_long_bits(x)); }

WB_INLINE int to_unsigned_int(i8 x) { return x & 0xff; }
WB_INLINE int to_unsigned_int(short x) { return x & 0xffff; }
template <class T> WB_INLINE i64 to_unsigned_long(T x) { return to_unsigned_int(x); }
WB_INLINE i64 to_unsigned_long(int x) { return (u32) x; }

template <class T>
WB_INLINE int compare_unsigned(T a, T b) {
  if constexpr (sizeof(T) < sizeof(int)) return to_unsigned_int(a) - to_unsigned_int(b);
  else return compare((unsigned_t<T>) a, (unsigned_t<T>) b);
}

template <class T> WB_INLINE T divide_unsigned(T a, T b) { return (unsigned_t<T>) a / (unsigned_t<T>) b; }
template <class T> WB_INLINE T remainder_unsigned(T a, T b) { return (unsigned_t<T>) a % (unsigned_t<T>) b; }

WB_INLINE int bit_count(int x) { return __popc(x); }
WB_INLINE int bit_count(i64 x) { return __popcll(x); }
WB_INLINE int number_of_leading_zeros(int x) { return __clz(x); }
WB_INLINE int number_of_leading_zeros(i64 x) { return __clzll(x); }
WB_INLINE int reverse(int x) { return __brev(x); }
WB_INLINE i64 reverse(i64 x) { return __brevll(x); }
template <class T> WB_INLINE int number_of_trailing_zeros(T x) { return number_of_leading_zeros(reverse(x)); }
template <class T> WB_INLINE T lowest_one_bit(T x) { return x & neg(x); }
template <class T> WB_INLINE T highest_one_bit(T x) { return x & ushr(min_value<T>, number_of_leading_zeros(x)); }
template <class T> WB_INLINE T rotate_left(T x, int n) { return shl(x, n) | ushr(x, neg(n)); }
template <class T> WB_INLINE T rotate_right(T x, int n) { return ushr(x, n) | shl(x, neg(n)); }

WB_INLINE int reverse_bytes(int x) { return __byte_perm(x, 0, 0x0123); }
WB_INLINE u16 reverse_bytes(u16 x) { return (u16) (x << 8 | x >> 8); }
WB_INLINE short reverse_bytes(short x) { return (short) reverse_bytes((u16) x); }
WB_INLINE i64 reverse_bytes(i64 x) { return shl((i64) reverse_bytes((int) x), 32) | (u32) reverse_bytes((int) (x >> 32)); }

template <class T>
WB_INLINE T compress(T x, T mask) {
  T packed = 0;
  for (T out = 1; mask != 0; mask ^= lowest_one_bit(mask), out = shl(out, 1)) {
    packed |= (x & lowest_one_bit(mask)) != 0 ? out : 0;
  }
  return packed;
}

template <class T>
WB_INLINE T expand(T x, T mask) {
  T spread = 0;
  for (; mask != 0; mask ^= lowest_one_bit(mask), x = ushr(x, 1)) {
    spread |= (x & 1) != 0 ? lowest_one_bit(mask) : 0;
  }
  return spread;
}

#ifdef __NVCC__
WB_INLINE float float16_to_float(short half) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(half));
  return x;
}

WB_INLINE short float_to_float16(float x) {
  short half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(x));
  return half;
}
#endif

}  // namespace wb
