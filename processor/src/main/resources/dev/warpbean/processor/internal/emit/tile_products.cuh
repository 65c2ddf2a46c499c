// Products of tiles: with wgmma on Hopper, mma.sync on other cards from Ampere on, and plain arithmetic before.
#pragma once
#include "halves.cuh"
#include "tile_operands.cuh"

namespace wb {

// Each gives a factor as the plain product takes it.
struct HalfFactors { template <class T> static WB_INLINE float of(T value) { return half::widen(value.bits); } };
struct BFloat16Factors { template <class T> static WB_INLINE float of(T value) { return bfloat16::widen(value.bits); } };
struct Tf32Factors { static WB_INLINE float of(float value) { return __int_as_float(__float_as_int(value) & -(1 << 13)); } };
struct FloatFactors { static WB_INLINE float of(float value) { return value; } };
struct ByteFactors { static WB_INLINE int of(signed char value) { return value; } };

}  // namespace wb

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#include "tile_wgmma.cuh"
#endif

namespace wb {

// In all that follows, the columns of both `a` and `b` are the inner axis. A thread has two rows of each strip of 16 that its
// warp has, and two of every 8 columns. So has a 16-bit `a` that is in registers.

template <class Any> constexpr bool is_held = false;
template <class T, class Rows, class Columns> constexpr bool is_held<Tile<T, Rows, Columns>> = true;

WB_INLINE float multiply_add(float a, float b, float sum) { return ::fmaf(a, b, sum); }
WB_INLINE int multiply_add(int a, int b, int sum) { return (u32) sum + a * b; }

template <class Factors, class A, class B, class Sum>
WB_INLINE void add_plain_product(A a, B b, Sum& sum) {
#pragma unroll 1
  for (int k = 0; k < B::COLUMNS; k++) {
    typename Sum::Element left[Sum::Rows::COUNT];
    WB_UNROLLED(r, Sum::Rows::COUNT) {
      if constexpr (is_held<A>) left[r] = Factors::of(from_lane(ALL_LANES, a.at[r][k / 8 * 2 + k % 2], threadIdx.x & 28 | k / 2 % 4));
      else left[r] = Factors::of(a.at(Sum::row(r), k));
    }
    WB_UNROLLED(c, Sum::Columns::COUNT) {
      auto right = Factors::of(b.at(Sum::column(c), k));
      WB_UNROLLED(r, Sum::Rows::COUNT) sum.at[r][c] = multiply_add(left[r], right, sum.at[r][c]);
    }
  }
}

#if __CUDA_ARCH__ >= 800
// What a thread has of 16 rows and 32 bytes of the inner axis.
template <class T, class Rows, class Columns>
WB_INLINE void get_fragment(u32 (&words)[4], const Tile<T, Rows, Columns>& tile, int strip, int step) {
  WB_UNROLLED(i, 4) memcpy(&words[i], &tile.at[2 * strip + i % 2][4 * step + i / 2 * 2], 4);
}

template <class Shared>
WB_INLINE void load_fragment(u32 (&words)[4], Shared tile, int row, int step) {
  constexpr int RUN = 16 / sizeof(typename Shared::Element);
  int lane = threadIdx.x % 32, first_row = row + (lane & 8), first_column = (2 * step + lane / 16) * RUN;
  if constexpr (Shared::IS_BY_COLUMNS) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "r"(shared_address(&tile.at(first_row, first_column + lane % 8))) : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "r"(shared_address(&tile.at(first_row + lane % 8, first_column))) : "memory");
  }
}

#define WB_MMA(Factors, Sum, kind, shape) \
  WB_INLINE void mma(Factors, Sum* upper, Sum* lower, const u32 (&a)[4], u32 b0, u32 b1) { \
    asm volatile("mma.sync.aligned." shape " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
                 : kind(upper[0]), kind(upper[1]), kind(lower[0]), kind(lower[1]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1)); \
  }

WB_MMA(HalfFactors, float, "+f", "m16n8k16.row.col.f32.f16.f16.f32")
WB_MMA(BFloat16Factors, float, "+f", "m16n8k16.row.col.f32.bf16.bf16.f32")
WB_MMA(Tf32Factors, float, "+f", "m16n8k8.row.col.f32.tf32.tf32.f32")
WB_MMA(ByteFactors, int, "+r", "m16n8k32.row.col.s32.s8.s8.s32")
#undef WB_MMA

template <class Factors, class A, class B, class Sum>
WB_INLINE void add_warp_product(const A& a, B b, Sum& sum) {
  constexpr int STRIPS = Sum::Rows::COUNT / 2, STEPS = B::COLUMNS * sizeof(typename B::Element) / 32;
  int first_row = Sum::Rows::start(threadIdx.x & -32), first_column = Sum::Columns::start(threadIdx.x & -32);
#pragma unroll(is_held<A> ? STEPS : 2)
  for (int step = 0; step < STEPS; step++) {
    u32 left[STRIPS][4], right[4];
    WB_UNROLLED(strip, STRIPS) {
      if constexpr (is_held<A>) get_fragment(left[strip], a, strip, step);
      else load_fragment(left[strip], a, first_row + Sum::Rows::offset(2 * strip), step);
    }
    WB_UNROLLED(group, Sum::Columns::COUNT / 4) {
      load_fragment(right, b, first_column + Sum::Columns::offset(4 * group), step);
      WB_UNROLLED(strip, STRIPS) WB_UNROLLED(half, 2) {
        mma(Factors{}, &sum.at[2 * strip][4 * group + 2 * half], &sum.at[2 * strip + 1][4 * group + 2 * half], left[strip], right[half], right[half + 2]);
      }
    }
  }
}
#endif

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// It waits for its own instructions. Meanwhile the tensor cores serve the other group of four warps.
template <class Factors, class A, class B, class Sum>
WB_INLINE void add_group_product(const A& a, B b, Sum& sum) {
  constexpr int STRIPS = Sum::Rows::COUNT / 2, INNER = 32 / sizeof(typename B::Element), STEPS = B::COLUMNS / INNER, COUNT = B::ROWS / 2;
  typename Sum::Element d[STRIPS][COUNT];
  u32 left[STRIPS][STEPS][4];
  int first_row = Sum::Rows::start(__shfl_sync(~0u, threadIdx.x & -128, 0));
  WB_UNROLLED(strip, STRIPS) {
    WB_UNROLLED(i, COUNT) hold(d[strip][i] = sum.at[2 * strip + i / 2 % 2][i / 4 * 2 + i % 2]);
    if constexpr (is_held<A>) {
      WB_UNROLLED(step, STEPS) {
        get_fragment(left[strip][step], a, strip, step);
        WB_UNROLLED(i, 4) hold(left[strip][step][i]);
      }
    }
  }
  // Without the first, the tensor cores might not see what threads have written to shared memory.
  asm volatile("fence.proxy.async.shared::cta; wgmma.fence.sync.aligned;" ::: "memory");
  WB_UNROLLED(step, STEPS) WB_UNROLLED(strip, STRIPS) {
    u64 right = descriptor(b, 0, step * INNER);
    if constexpr (is_held<A>) wgmma<0, B::IS_BY_COLUMNS>(Factors{}, d[strip], left[strip][step], right);
    else wgmma<A::IS_BY_COLUMNS, B::IS_BY_COLUMNS>(Factors{}, d[strip], descriptor(a, first_row + Sum::Rows::offset(2 * strip), step * INNER), right);
  }
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  WB_UNROLLED(strip, STRIPS) WB_UNROLLED(i, COUNT) {
    hold(d[strip][i]);
    sum.at[2 * strip + i / 2 % 2][i / 4 * 2 + i % 2] = d[strip][i];
  }
}
#endif

// After threads have read factors, so that the copy engine's next load cannot overtake them.
WB_INLINE void finish_reading() {
#ifdef WB_HAS_COPY_ENGINE
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

template <class A, class B, class Sum>
WB_INLINE void add_product(FloatFactors, const A& a, B b, Sum& sum) {
  add_plain_product<FloatFactors>(a, b, sum);
  finish_reading();
}

template <class Factors, class A, class B, class Sum>
WB_INLINE void add_product(Factors, const A& a, B b, Sum& sum) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  if constexpr (Sum::Rows::SIZE >= 64) {
    add_group_product<Factors>(a, b, sum);
  } else {
    add_warp_product<Factors>(a, b, sum);
    finish_reading();
  }
#elif __CUDA_ARCH__ >= 800
  add_warp_product<Factors>(a, b, sum);
#else
  add_plain_product<Factors>(a, b, sum);
#endif
}

template <class Factors, class A, class B, class Sum>
WB_INLINE Sum product(Thread& thread, const A& a, B b, Sum sum) {
  thread.poll();
  add_product(Factors{}, a, transposed(b), sum);
  return sum;
}

}  // namespace wb
