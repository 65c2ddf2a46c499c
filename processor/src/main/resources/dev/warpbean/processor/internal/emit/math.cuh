// The methods of java.lang.Math. Where one can throw, generated code first asks its _fits function.
#pragma once
#include "bits.cuh"

namespace wb {

// Integers

template <class T> WB_INLINE T abs(T x) { return x < 0 ? neg(x) : x; }
template <class T> WB_INLINE T min(T a, T b) { return a < b ? a : b; }
template <class T> WB_INLINE T max(T a, T b) { return a > b ? a : b; }
template <class T> WB_INLINE int signum(T x) { return compare(x, (T) 0); }

WB_INLINE i64 multiply_full(int a, int b) { return (i64) a * b; }
WB_INLINE i64 multiply_high(i64 a, i64 b) { return __mul64hi(a, b); }
WB_INLINE i64 unsigned_multiply_high(i64 a, i64 b) { return __umul64hi(a, b); }

// In the overloads that mix long and int, the quotient has the first type and the modulus the second.
template <class T, class D>
WB_INLINE T floor_div(T a, D b) { return div(a, (T) b) - ((a ^ b) < 0 && rem(a, (T) b) != 0); }

template <class T, class D>
WB_INLINE T ceil_div(T a, D b) { return div(a, (T) b) + ((a ^ b) >= 0 && rem(a, (T) b) != 0); }

template <class T, class D>
WB_INLINE D floor_mod(T a, D b) {
  D rest = (D) rem(a, (T) b);
  return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}


template <class T, class D>
WB_INLINE D ceil_mod(T a, D b) { return (D) sub(a, mul(ceil_div(a, b), (T) b)); }

template <class T> WB_INLINE T add_exact(T a, T b) { return add(a, b); }
template <class T> WB_INLINE T subtract_exact(T a, T b) { return sub(a, b); }
template <class T, class F> WB_INLINE T multiply_exact(T a, F b) { return mul(a, (T) b); }
template <class T, class F> WB_INLINE T unsigned_multiply_exact(T a, F b) { return mul(a, (T) (unsigned_t<F>) b); }
template <class T> WB_INLINE T divide_exact(T a, T b) { return div(a, b); }
template <class T> WB_INLINE T floor_div_exact(T a, T b) { return floor_div(a, b); }
template <class T> WB_INLINE T ceil_div_exact(T a, T b) { return ceil_div(a, b); }
template <class T> WB_INLINE T increment_exact(T x) { return add(x, (T) 1); }
template <class T> WB_INLINE T decrement_exact(T x) { return sub(x, (T) 1); }
template <class T> WB_INLINE T negate_exact(T x) { return neg(x); }
template <class T> WB_INLINE T abs_exact(T x) { return abs(x); }
WB_INLINE int to_int_exact(i64 x) { return (int) x; }

template <class T> WB_INLINE bool add_exact_fits(T a, T b) { return (add(a, b) < a) == (b < 0); }
template <class T> WB_INLINE bool subtract_exact_fits(T a, T b) { return (sub(a, b) > a) == (b < 0); }
template <class T> WB_INLINE bool quotient_fits(T a, T b) { return a != min_value<T> || b != -1; }
template <class T> WB_INLINE bool increment_exact_fits(T x) { return x != max_value<T>; }
template <class T> WB_INLINE bool decrement_exact_fits(T x) { return x != min_value<T>; }
template <class T> WB_INLINE bool negate_exact_fits(T x) { return x != min_value<T>; }
template <class T> WB_INLINE bool abs_exact_fits(T x) { return x != min_value<T>; }
WB_INLINE bool to_int_exact_fits(i64 x) { return x == (int) x; }

template <class T, class F>
WB_INLINE bool multiply_exact_fits(T a, F b) {
  if constexpr (sizeof(T) == sizeof(int)) return to_int_exact_fits(multiply_full(a, b));
  else return multiply_high(a, b) == mul(a, (T) b) >> 63;
}

template <class T, class F>
WB_INLINE bool unsigned_multiply_exact_fits(T a, F b) {
  if constexpr (sizeof(T) == sizeof(int)) return (u64) (u32) a * (u32) b >> 32 == 0;
  else return unsigned_multiply_high(a, (i64) (unsigned_t<F>) b) == 0;
}

// By squaring. No square is taken that the result does not need, so none overflows in vain.
template <bool UNSIGNED, class T>
WB_INLINE T checked_power(T base, int exponent, bool& fits) {
  T power = 1;
  fits = true;
  for (; exponent > 0; exponent >>= 1) {
    if (exponent & 1) {
      fits &= UNSIGNED ? unsigned_multiply_exact_fits(power, base) : multiply_exact_fits(power, base);
      power = mul(power, base);
    }
    if (exponent > 1) {
      fits &= UNSIGNED ? unsigned_multiply_exact_fits(base, base) : multiply_exact_fits(base, base);
      base = mul(base, base);
    }
  }
  return power;
}

template <class T> WB_INLINE T pow_exact(T x, int n) { bool fits; return checked_power<false>(x, n, fits); }
template <class T> WB_INLINE T unsigned_pow_exact(T x, int n) { return pow_exact(x, n); }
template <class T> WB_INLINE bool pow_exact_fits(T x, int n) { bool fits; checked_power<false>(x, n, fits); return fits; }
template <class T> WB_INLINE bool unsigned_pow_exact_fits(T x, int n) { bool fits; checked_power<true>(x, n, fits); return fits; }

// Floating point, exact

WB_INLINE float abs(float x) { return ::fabsf(x); }
WB_INLINE double abs(double x) { return ::fabs(x); }
WB_INLINE float copy_sign(float size, float sign) { return ::copysignf(size, sign); }
WB_INLINE double copy_sign(double size, double sign) { return ::copysign(size, sign); }
WB_INLINE float signum(float x) { return x == 0 || x != x ? x : copy_sign(1.0f, x); }
WB_INLINE double signum(double x) { return x == 0 || x != x ? x : copy_sign(1.0, x); }
WB_INLINE float fma(float a, float b, float c) { return ::fmaf(a, b, c); }
WB_INLINE double fma(double a, double b, double c) { return ::fma(a, b, c); }
WB_INLINE float sqrt(float x) { return __fsqrt_rn(x); }
WB_INLINE double sqrt(double x) { return __dsqrt_rn(x); }
WB_INLINE double floor(double x) { return ::floor(x); }
WB_INLINE double ceil(double x) { return ::ceil(x); }
WB_INLINE double rint(double x) { return ::rint(x); }
WB_INLINE float floor(float x) { return ::floorf(x); }
WB_INLINE float ceil(float x) { return ::ceilf(x); }
WB_INLINE float rint(float x) { return ::rintf(x); }
WB_INLINE double ieee_remainder(double a, double b) { return ::remainder(a, b); }
WB_INLINE double to_radians(double degrees) { return mul(degrees, 0.017453292519943295); }
WB_INLINE double to_degrees(double radians) { return mul(radians, 57.29577951308232); }

// Unlike C's, these keep a NaN and put -0.0 below 0.0.
// Where neither is the answer, they are equal or one is NaN. Their bits together are then the answer: -0.0, or a NaN.
WB_INLINE double min(double a, double b) {
  return long_bits_to_double((b < a ? 0 : double_to_raw_long_bits(a)) | (a < b ? 0 : double_to_raw_long_bits(b)));
}

WB_INLINE double max(double a, double b) {
  i64 sign = min_value<i64>;
  return long_bits_to_double(((a < b ? 0 : double_to_raw_long_bits(a) ^ sign) | (b < a ? 0 : double_to_raw_long_bits(b) ^ sign)) ^ sign);
}

#if __CUDA_ARCH__ >= 800
WB_INLINE float min(float a, float b) {
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

WB_INLINE float max(float a, float b) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
#else
WB_INLINE float min(float a, float b) { return a != a || a < b || (a == b && copy_sign(1.0f, a) < 0) ? a : b; }
WB_INLINE float max(float a, float b) { return a != a || a > b || (a == b && copy_sign(1.0f, a) > 0) ? a : b; }
#endif

template <class T, class Bound>
WB_INLINE Bound clamp(T x, Bound least, Bound most) { return (Bound) min((T) most, max(x, (T) least)); }

// Ties go up. The sum is rounded down, or it could reach the next whole number.
WB_INLINE int round(float x) { return to_int(::floorf(__fadd_rd(x, 0.5f))); }
WB_INLINE i64 round(double x) { return to_long(::floor(__dadd_rd(x, 0.5))); }

WB_INLINE int get_exponent(float x) { return (float_to_raw_int_bits(x) >> 23 & 0xff) - 127; }
WB_INLINE int get_exponent(double x) { return (int) (double_to_raw_long_bits(x) >> 52 & 0x7ff) - 1023; }

WB_INLINE float neighbour(float x, int step) { return int_bits_to_float(add(float_to_raw_int_bits(x), step)); }
WB_INLINE double neighbour(double x, int step) { return long_bits_to_double(add(double_to_raw_long_bits(x), (i64) step)); }

template <class T>
WB_INLINE T next_up(T x) {
  if (x != x || (x > 0 && is_infinite(x))) return x;
  return x == 0 ? neighbour((T) 0, 1) : neighbour(x, x > 0 ? 1 : -1);
}

template <class T> WB_INLINE T next_down(T x) { return -next_up(-x); }

template <class T>
WB_INLINE T next_after(T x, double direction) {
  return x < direction ? next_up(x) : x > direction ? next_down(x) : x == direction ? (T) direction : x + (T) direction;
}

template <class T>
WB_INLINE T ulp(T x) {
  T size = abs(x), above = next_up(size);
  return !is_finite(size) ? size : is_finite(above) ? above - size : size - next_down(size);
}

WB_INLINE double power_of_two(int exponent) { return long_bits_to_double((i64) (exponent + 1023) << 52); }

WB_INLINE float scalb(float x, int exponent) { return (float) mul((double) x, power_of_two(clamp(exponent, -300, 300))); }

// The small step comes first, so that only the last one that matters can round.
WB_INLINE double scalb(double x, int exponent) {
  exponent = clamp(exponent, -2200, 2200);
  x = mul(x, power_of_two(exponent % 512));
  for (int steps = abs(exponent) / 512; steps > 0; steps--) x = mul(x, power_of_two(exponent < 0 ? -512 : 512));
  return x;
}

// Floating point, within the ulp that docs/kernel-language.md gives

WB_INLINE double sin(double x) { return ::sin(x); }
WB_INLINE double cos(double x) { return ::cos(x); }
WB_INLINE double tan(double x) { return ::tan(x); }
WB_INLINE double asin(double x) { return ::asin(x); }
WB_INLINE double acos(double x) { return ::acos(x); }
WB_INLINE double atan(double x) { return ::atan(x); }
WB_INLINE double atan2(double y, double x) { return ::atan2(y, x); }
WB_INLINE double sinh(double x) { return ::sinh(x); }
WB_INLINE double cosh(double x) { return ::cosh(x); }
WB_INLINE double tanh(double x) { return ::tanh(x); }
WB_INLINE double exp(double x) { return ::exp(x); }
WB_INLINE double expm1(double x) { return ::expm1(x); }
WB_INLINE double log(double x) { return ::log(x); }
WB_INLINE double log1p(double x) { return ::log1p(x); }
WB_INLINE double cbrt(double x) { return ::cbrt(x); }
WB_INLINE double hypot(double x, double y) { return ::hypot(x, y); }

// Whether a whole base's power is a double, and if so that power.
WB_INLINE bool exact_power(double base, int exponent, double& power) {
  bool exact = true;
  for (power = 1; exponent > 0 && exact; exponent >>= 1) {
    if (exponent & 1) {
      exact &= fma(power, base, -mul(power, base)) == 0;
      power = mul(power, base);
    }
    if (exponent > 1) {
      exact &= fma(base, base, -mul(base, base)) == 0;
      base = mul(base, base);
    }
  }
  return exact;
}

// Java promises whole results for the powers of ten.
WB_INLINE double log10(double x) {
  double result = ::log10(x), whole = ::rint(result), power;
  bool near = whole >= 0 && whole <= 22 && abs(result - whole) < 1e-14;
  return near && exact_power(10, (int) whole, power) && power == x ? whole : result;
}

// Java promises exact powers of whole numbers, and NaN where C gives 1.
WB_INLINE double pow(double x, double y) {
  if (y == 2) return mul(x, x);
  if (y != y || (abs(x) == 1 && is_infinite(y))) return __builtin_nan("0");
  double power;
  if (x == ::rint(x) && y == ::rint(y) && y >= 0 && y <= 1023 && exact_power(x, (int) y, power)) return power;
  return ::pow(x, y);
}

WB_INLINE float pow(float x, float y) {
  return y != y || (abs(x) == 1 && is_infinite(y)) ? __builtin_nanf("0") : ::powf(x, y);
}

#ifdef __NVCC__
WB_INLINE float approximate_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

WB_INLINE float approximate_sqrt(float x) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
#endif

}  // namespace wb
