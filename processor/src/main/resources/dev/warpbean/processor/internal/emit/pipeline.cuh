// Asynchronous copies. Where the hardware has none, a copy that is complete at once will do.
#pragma once
#include "vectors.cuh"

namespace wb {

template <class T>
WB_INLINE void copy_async(const T& from, T& to) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) >= 4) if (__isGlobal(&from) && __isShared(&to)) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"((u32) __cvta_generic_to_shared(&to)), "l"(__cvta_generic_to_global(&from)), "n"(sizeof(T)) : "memory");
    return;
  }
#endif
  to = from;
}

template <class T>
WB_INLINE void copy_async(Run<T> from, Run<T> to) {
#if __CUDA_ARCH__ >= 800
  if (from.aligned && to.aligned && __isGlobal(from.data) && __isShared(to.data)) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((u32) __cvta_generic_to_shared(to.data)), "l"(__cvta_generic_to_global(from.data)) : "memory");
    return;
  }
#endif
  for (int i = 0; i < Run<T>::LENGTH; i++) copy_async(from.data[i], to.data[i]);
}

WB_INLINE void commit_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// The instruction takes a constant.
template <int MOST = 7>
WB_INLINE void wait_for_copies(int groups) {
#if __CUDA_ARCH__ >= 800
  if (groups == MOST) asm volatile("cp.async.wait_group %0;" ::"n"(MOST) : "memory");
  else if constexpr (MOST > 0) wait_for_copies<MOST - 1>(groups);
#endif
}

}  // namespace wb
