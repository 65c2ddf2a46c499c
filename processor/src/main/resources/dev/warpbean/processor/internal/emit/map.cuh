// The kernel of a @GpuMap. Each thread takes V neighbouring elements.
#pragma once
#include "operands.cuh"

namespace wb {

template <int BLOCK, int V, class R, class F, class... Operands>
WB_INLINE void map(Span<R> result, F f, Operands... operands) {
  i64 first = ((i64) blockIdx.x * BLOCK + threadIdx.x) * V;
  int count = count_from(first, result.length, V);
  if (count > 0) apply<R, V>(f, count, operands.template pack<V>(first, count)...).store(result.data + first, count);
}

}  // namespace wb
