// Converts the elements of tiles. A Format is wb::half, wb::bfloat16, or Plain for any primitive.
#pragma once
#include "arithmetic.cuh"
#include "halves.cuh"
#include "tiles.cuh"

namespace wb {

struct Plain {};

template <class T> WB_INLINE T widened(Plain, T value) { return value; }
template <class Format, class T> WB_INLINE float widened(Format, T value) { return Format::widen(value.bits); }

template <class T> WB_INLINE int whole(T value) { return (int) value; }
WB_INLINE int whole(float value) { return to_int(value); }
WB_INLINE int whole(double value) { return to_int(value); }

template <class T> WB_INLINE double real(T value) { return (double) value; }
WB_INLINE float real(float value) { return value; }

template <class T> WB_INLINE void narrow(Plain, float& to, T value) { to = (float) value; }
template <class T> WB_INLINE void narrow(Plain, int& to, T value) { to = whole(value); }
template <class T> WB_INLINE void narrow(Plain, signed char& to, T value) { to = (signed char) whole(value); }
template <class Format, class To, class T> WB_INLINE void narrow(Format, To& to, T value) { to.bits = Format::round(real(value)); }

template <class Format, class To, class T>
WB_INLINE void narrow_two(Format format, To* to, T first, T second) {
  narrow(format, to[0], first);
  narrow(format, to[1], second);
}

#if __CUDA_ARCH__ >= 800
#define WB_NARROW_TWO(Format, type) \
  template <class To> \
  WB_INLINE void narrow_two(Format, To* to, float first, float second) { \
    u32 both; \
    asm("cvt.rn." type "x2.f32 %0, %2, %1;" : "=r"(both) : "f"(first), "f"(second)); \
    memcpy(to, &both, 4); \
  }

WB_NARROW_TWO(half, "f16")
WB_NARROW_TWO(bfloat16, "bf16")
#undef WB_NARROW_TWO
#endif

template <class To, class ToFormat, class FromFormat, class From>
WB_INLINE To converted(const From& tile) {
  To result;
  WB_EACH_HELD(To, r, c) {
    if constexpr (To::Columns::COUNT == 1) narrow(ToFormat{}, result.at[r][c], widened(FromFormat{}, tile.at[r][c]));
    else if (c % 2 == 0) narrow_two(ToFormat{}, &result.at[r][c], widened(FromFormat{}, tile.at[r][c]), widened(FromFormat{}, tile.at[r][c + 1]));
  }
  return result;
}

}  // namespace wb
