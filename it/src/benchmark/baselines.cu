// The rivals that need host code in C++, behind the native methods of Baselines.java.
#include <dlfcn.h>
#include <jni.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <string>

#define BASELINE(name, ...) \
  extern "C" JNIEXPORT jint JNICALL Java_dev_warpbean_benchmarks_Baselines_##name(JNIEnv*, jclass, cudaStream_t stream, __VA_ARGS__)

constexpr int BLOCK = 256;

__global__ void saxpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

BASELINE(launches, const float* x, float* y, int n, int count, jboolean waits) {
  for (int i = 0; i < count; i++) {
    saxpy<<<(n + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(0.5f, x, y, n);
    if (waits) cudaStreamSynchronize(stream);
  }
  return cudaGetLastError();
}

static cudaGraphExec_t recorded;

BASELINE(capture, const float* x, float* y, int n, int count) {
  if (recorded) cudaGraphExecDestroy(recorded);
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  for (int i = 0; i < count; i++) saxpy<<<(n + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(0.5f, x, y, n);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&recorded, graph);
  cudaGraphDestroy(graph);
  return cudaGetLastError();
}

BASELINE(replays, int count, jboolean waits) {
  for (int i = 0; i < count; i++) {
    cudaGraphLaunch(recorded, stream);
    if (waits) cudaStreamSynchronize(stream);
  }
  return cudaGetLastError();
}

// Loaded here, so that building needs no cuBLAS. By default it computes in FP32, not TF32.
BASELINE(sgemm, const float* a, const float* b, float* c, int n) {
  static void* library = dlopen(("libcublas.so." + std::to_string(CUDART_VERSION / 1000)).c_str(), RTLD_NOW);
  if (!library) return -1;
  static auto create = (int (*)(void**)) dlsym(library, "cublasCreate_v2");
  static auto set_stream = (int (*)(void*, cudaStream_t)) dlsym(library, "cublasSetStream_v2");
  static auto multiply = (int (*)(void*, int, int, int, int, int, const float*, const float*, int, const float*, int, const float*, float*, int)) dlsym(library, "cublasSgemm_v2");
  static void* handle;
  const float one = 1, zero = 0;
  if (int error = handle ? 0 : create(&handle)) return error;
  if (int error = set_stream(handle, stream)) return error;
  // Its matrices are by columns, so the factors change places.
  return multiply(handle, 0, 0, n, n, n, &one, b, n, a, n, &zero, c, n);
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
