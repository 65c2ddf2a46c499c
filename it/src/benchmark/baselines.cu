// The benchmarks' kernels as a CUDA programmer would write them, behind the methods of Baselines.java.
#include <jni.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#define BASELINE(name, ...) \
  extern "C" JNIEXPORT jint JNICALL Java_dev_warpbean_benchmarks_Baselines_##name(JNIEnv*, jclass, cudaStream_t stream, __VA_ARGS__)

constexpr int BLOCK = 256;

__global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

BASELINE(saxpy, float a, const float* x, float* y, int n) {
  saxpy<<<(n + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(a, x, y, n);
  return cudaGetLastError();
}

__global__ void axpy(float a, const float* __restrict__ x, const float* __restrict__ y, float* __restrict__ out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + y[i];
}

BASELINE(axpy, float a, const float* x, const float* y, float* out, int n) {
  axpy<<<(n + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(a, x, y, out, n);
  return cudaGetLastError();
}

__global__ void axpy4(float a, const float4* __restrict__ x, const float4* __restrict__ y, float4* __restrict__ out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float4 p = x[i], q = y[i];
    out[i] = {a * p.x + q.x, a * p.y + q.y, a * p.z + q.z, a * p.w + q.w};
  }
}

BASELINE(axpyVectorised, float a, const float4* x, const float4* y, float4* out, int n) {
  axpy4<<<(n / 4 + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(a, x, y, out, n / 4);
  return cudaGetLastError();
}

BASELINE(sum, const float* x, float* out, int n, void* scratch, size_t bytes) {
  return cub::DeviceReduce::Sum(scratch, bytes, x, out, n, stream);
}

BASELINE(inclusiveSum, const float* x, float* out, int n, void* scratch, size_t bytes) {
  return cub::DeviceScan::InclusiveSum(scratch, bytes, x, out, n, stream);
}

// A warp for each row.
__global__ void yAx(const float* __restrict__ y, const float* __restrict__ a, const float* __restrict__ x, int rows, int columns, float* out) {
  __shared__ float terms[BLOCK / 32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, row = blockIdx.x * (BLOCK / 32) + warp;
  float sum = 0;
  if (row < rows) {
    for (int column = lane; column < columns; column += 32) sum += a[(size_t) row * columns + column] * x[column];
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
    sum *= y[row];
  }
  if (lane == 0) terms[warp] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int other = 1; other < BLOCK / 32; other++) sum += terms[other];
    atomicAdd(out, sum);
  }
}

BASELINE(yAx, const float* y, const float* a, const float* x, int rows, int columns, float* out) {
  cudaMemsetAsync(out, 0, sizeof(float), stream);
  yAx<<<(rows + BLOCK / 32 - 1) / (BLOCK / 32), BLOCK, 0, stream>>>(y, a, x, rows, columns, out);
  return cudaGetLastError();
}
