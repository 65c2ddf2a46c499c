// Hopper's product instruction, for 64 rows, N columns and 32 bytes of the inner axis.
#pragma once
#include "tile_operands.cuh"

namespace wb {

#define WB_NAMES_8 "%0, %1, %2, %3, %4, %5, %6, %7"
#define WB_NAMES_16 WB_NAMES_8 ", %8, %9, %10, %11, %12, %13, %14, %15"
#define WB_NAMES_32 WB_NAMES_16 ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define WB_NAMES_64 WB_NAMES_32 ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57" \
  ", %58, %59, %60, %61, %62, %63"
#define WB_NAMES_128 WB_NAMES_64 ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89" \
  ", %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113" \
  ", %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"

#define WB_SUMS_8(kind, i) kind(d[i]), kind(d[i + 1]), kind(d[i + 2]), kind(d[i + 3]), kind(d[i + 4]), kind(d[i + 5]), kind(d[i + 6]), kind(d[i + 7])
#define WB_SUMS_16(kind, i) WB_SUMS_8(kind, i), WB_SUMS_8(kind, i + 8)
#define WB_SUMS_32(kind, i) WB_SUMS_16(kind, i), WB_SUMS_16(kind, i + 16)
#define WB_SUMS_64(kind, i) WB_SUMS_32(kind, i), WB_SUMS_32(kind, i + 32)
#define WB_SUMS_128(kind, i) WB_SUMS_64(kind, i), WB_SUMS_64(kind, i + 64)

// The inputs' numbers follow those of the sums. Only 16-bit factors can lie with the inner axis across their lines.
#define WB_WGMMA_16_BITS(Format, type, N, COUNT, i0, i1, i2, i3, i4, i5) \
  template <int A_ACROSS, int B_ACROSS> \
  WB_INLINE void wgmma(Format, float (&d)[COUNT], u64 a, u64 b) { \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #N "k16.f32." type "." type " {" WB_NAMES_##COUNT "}, %" #i0 ", %" #i1 ", 1, 1, 1, %" #i2 ", %" #i3 ";" \
                 : WB_SUMS_##COUNT("+f", 0) : "l"(a), "l"(b), "n"(A_ACROSS), "n"(B_ACROSS)); \
  } \
  template <int A_ACROSS, int B_ACROSS> \
  WB_INLINE void wgmma(Format, float (&d)[COUNT], const u32 (&a)[4], u64 b) { \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #N "k16.f32." type "." type " {" WB_NAMES_##COUNT "}, {%" #i0 ", %" #i1 ", %" #i2 ", %" #i3 "}, %" #i4 ", 1, 1, 1, %" #i5 ";" \
                 : WB_SUMS_##COUNT("+f", 0) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "n"(B_ACROSS)); \
  }

#define WB_WGMMA(N, COUNT, i0, i1, i2, i3, i4, i5) \
  WB_WGMMA_16_BITS(HalfFactors, "f16", N, COUNT, i0, i1, i2, i3, i4, i5) \
  WB_WGMMA_16_BITS(BFloat16Factors, "bf16", N, COUNT, i0, i1, i2, i3, i4, i5) \
  template <int, int> \
  WB_INLINE void wgmma(Tf32Factors, float (&d)[COUNT], u64 a, u64 b) { \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #N "k8.f32.tf32.tf32 {" WB_NAMES_##COUNT "}, %" #i0 ", %" #i1 ", 1, 1, 1;" : WB_SUMS_##COUNT("+f", 0) : "l"(a), "l"(b)); \
  } \
  template <int, int> \
  WB_INLINE void wgmma(ByteFactors, int (&d)[COUNT], u64 a, u64 b) { \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #N "k32.s32.s8.s8 {" WB_NAMES_##COUNT "}, %" #i0 ", %" #i1 ", 1;" : WB_SUMS_##COUNT("+r", 0) : "l"(a), "l"(b)); \
  }

WB_WGMMA(16, 8, 8, 9, 10, 11, 12, 13)
WB_WGMMA(32, 16, 16, 17, 18, 19, 20, 21)
WB_WGMMA(64, 32, 32, 33, 34, 35, 36, 37)
WB_WGMMA(128, 64, 64, 65, 66, 67, 68, 69)
WB_WGMMA(256, 128, 128, 129, 130, 131, 132, 133)

// The operand from `row` and `inner` on, of a tile whose columns are the inner axis.
template <class Shared>
WB_INLINE u64 descriptor(Shared tile, int row, int inner) {
  constexpr u64 MODE = Shared::WIDTH == 128 ? 1 : Shared::WIDTH == 64 ? 2 : 3;
  constexpr u32 LEADING = Shared::IS_BY_COLUMNS ? Shared::PANEL_BYTES / 16 : 1, STRIDE = 8 * Shared::WIDTH / 16;
  constexpr int BYTES = sizeof(typename Shared::Element);
  u32 start = (shared_address(tile_memory()) + tile.start) % (1 << 18) / 16 + (LEADING << 16);
  u32 offset = Shared::IS_BY_COLUMNS ? Shared::unswizzled(inner, row * BYTES) : Shared::unswizzled(row, inner * BYTES);
  return MODE << 62 | (u64) STRIDE << 32 | start + offset / 16;
}

// Keeps nvcc from moving a register's uses into the time when the tensor cores have it.
WB_INLINE void hold(float& value) { asm volatile("" : "+f"(value) :: "memory"); }
WB_INLINE void hold(int& value) { asm volatile("" : "+r"(value) :: "memory"); }
WB_INLINE void hold(u32& value) { asm volatile("" : "+r"(value) :: "memory"); }

}  // namespace wb
