// Half and BFloat16, as their bits. cuda_fp16.h would add to every build's time.
#pragma once
#include "core.cuh"

namespace wb {

// For what a card has no instruction for. NarrowFormat explains both.
template <int FRACTION_BITS>
WB_INLINE short round_in_software(double value) {
  constexpr int BIAS = (1 << (14 - FRACTION_BITS)) - 1;
  if (value != value) return 0x7fff;
  i64 bits = __double_as_longlong(value);
  int sign = bits < 0 ? 0x8000 : 0, exponent = (int) (bits >> 52 & 0x7ff) - 1023;
  if (exponent > BIAS) return sign | (2 * BIAS + 1) << FRACTION_BITS;
  if (exponent < 1 - BIAS) exponent = 1 - BIAS;
  int steps = (int) ::rint(::fabs(value) * __longlong_as_double((i64) (1023 + FRACTION_BITS - exponent) << 52));
  return sign | ((exponent + BIAS - 1) << FRACTION_BITS) + steps;
}

// The product is exact, so it does not matter whether nvcc fuses it.
WB_INLINE double fma_rounded_to_odd(double a, double b, double c) {
  double product = a * b, sum = product + c, part = sum - product, lost = (product - (sum - part)) + (c - part);
  i64 bits = __double_as_longlong(sum);
  return (lost < 0 || lost > 0) && !(bits & 1) ? __longlong_as_double(bits + ((lost > 0) == (sum > 0) ? 1 : -1)) : sum;
}

// A float has more than twice the bits, so these four round as if only once.
template <class Format>
struct ThroughFloats {
  static WB_INLINE short add(short a, short b) { return Format::round(Format::widen(a) + Format::widen(b)); }
  static WB_INLINE short subtract(short a, short b) { return Format::round(Format::widen(a) - Format::widen(b)); }
  static WB_INLINE short multiply(short a, short b) { return Format::round(__fmul_rn(Format::widen(a), Format::widen(b))); }
  static WB_INLINE short divide(short a, short b) { return Format::round(__fdiv_rn(Format::widen(a), Format::widen(b))); }
  static WB_INLINE short fma(short a, short b, short c) { return Format::round(fma_rounded_to_odd(Format::widen(a), Format::widen(b), Format::widen(c))); }

  static WB_INLINE short atomic_add(short& element, short value) {
    unsigned short* cell = (unsigned short*) &element;
    for (unsigned short old = *(volatile unsigned short*) cell;;) {
      unsigned short found = atomicCAS(cell, old, (unsigned short) Format::add(old, value));
      if (found == old) return old;
      old = found;
    }
  }
};

#define WB_BINARY(name, instruction) \
  static WB_INLINE short name(short a, short b) { short result; asm(instruction " %0, %1, %2;" : "=h"(result) : "h"(a), "h"(b)); return result; }

#define WB_ARITHMETIC(type) \
  WB_BINARY(add, "add.rn." type) \
  WB_BINARY(subtract, "sub.rn." type) \
  WB_BINARY(multiply, "mul.rn." type) \
  static WB_INLINE short round(double value) { short result; asm("cvt.rn." type ".f64 %0, %1;" : "=h"(result) : "d"(value)); return value != value ? 0x7fff : result; } \
  static WB_INLINE short atomic_add(short& element, short value) { short old; asm volatile("atom.add.noftz." type " %0, [%1], %2;" : "=h"(old) : "l"(&element), "h"(value) : "memory"); return old; }

#define WB_ROUND_AND_FMA(type) \
  static WB_INLINE short round(float value) { short result; asm("cvt.rn." type ".f32 %0, %1;" : "=h"(result) : "f"(value)); return result; } \
  static WB_INLINE short fma(short a, short b, short c) { short result; asm("fma.rn." type " %0, %1, %2, %3;" : "=h"(result) : "h"(a), "h"(b), "h"(c)); return result; }

struct half : ThroughFloats<half> {
#ifdef __CUDA_ARCH__
  WB_ARITHMETIC("f16")
  WB_ROUND_AND_FMA("f16")
  static WB_INLINE float widen(short bits) { float value; asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits)); return value; }
#else
  static WB_INLINE short round(double value) { return round_in_software<10>(value); }

  static WB_INLINE float widen(short bits) {
    int shifted = (bits & 0x7fff) << 13;
    float value = shifted >= 0x1f << 23 ? __int_as_float(shifted | 0xff << 23) : __int_as_float(shifted) * 0x1p112f;
    return bits < 0 ? -value : value;
  }
#endif
};

struct bfloat16 : ThroughFloats<bfloat16> {
  static WB_INLINE float widen(short bits) { return __int_as_float((u32) bits << 16); }

#if __CUDA_ARCH__ >= 900
  WB_ARITHMETIC("bf16")
#else
  static WB_INLINE short round(double value) { return round_in_software<7>(value); }
#endif

#if __CUDA_ARCH__ >= 800
  WB_ROUND_AND_FMA("bf16")
#else
  static WB_INLINE short round(float value) {
    u32 bits = __float_as_int(value);
    return value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
#endif
};

#undef WB_BINARY
#undef WB_ARITHMETIC
#undef WB_ROUND_AND_FMA

}  // namespace wb
