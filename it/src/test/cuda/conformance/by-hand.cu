// Kernels for InteropTest.
#include "affine.cuh"

extern "C" __global__ void transform(Affine map, const float* x, double* y, long long n, bool negate, short offset) {
  long long i = (long long) blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = (negate ? -map(x[i]) : map(x[i])) + offset;
}

extern "C" __global__ void reverse(int* values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

extern "C" __global__ void nothing() {}
