// The rivals that need host code in C++, behind the native methods of Baselines.java.
#include <dlfcn.h>
#include <jni.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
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

// Loaded here, so that building needs no cuBLAS. Its matrices are by columns, so the factors change places.
template <class... Rest>
static int multiply(const char* name, cudaStream_t stream, int n, Rest... rest) {
  static void* library = dlopen(("libcublas.so." + std::to_string(CUDART_VERSION / 1000)).c_str(), RTLD_NOW);
  if (!library) return -1;
  static auto create = (int (*)(void**)) dlsym(library, "cublasCreate_v2");
  static auto set_stream = (int (*)(void*, cudaStream_t)) dlsym(library, "cublasSetStream_v2");
  static auto function = (int (*)(void*, int, int, int, int, int, Rest...)) dlsym(library, name);
  static void* handle;
  if (int error = handle ? 0 : create(&handle)) return error;
  if (int error = set_stream(handle, stream)) return error;
  return function(handle, 0, 0, n, n, n, rest...);
}

static const float ONE = 1, ZERO = 0;

// By default it computes in FP32, not TF32.
BASELINE(sgemm, const float* a, const float* b, float* c, int n) { return multiply("cublasSgemm_v2", stream, n, &ONE, b, n, a, n, &ZERO, c, n); }

BASELINE(halfGemm, const void* a, const void* b, float* c, int n, jboolean bfloat16) {
  constexpr int COMPUTE_32F = 68, DEFAULT_ALGORITHM = -1;
  cudaDataType type = bfloat16 ? CUDA_R_16BF : CUDA_R_16F;
  return multiply("cublasGemmEx", stream, n, &ONE, b, type, n, a, type, n, &ZERO, c, CUDA_R_32F, n, COMPUTE_32F, DEFAULT_ALGORITHM);
}

BASELINE(sum, const float* x, float* out, int n, void* scratch, size_t bytes) {
  return cub::DeviceReduce::Sum(scratch, bytes, x, out, n, stream);
}

BASELINE(inclusiveSum, const float* x, float* out, int n, void* scratch, size_t bytes) {
  return cub::DeviceScan::InclusiveSum(scratch, bytes, x, out, n, stream);
}

BASELINE(sort, const int* keys, int* sorted_keys, const int* values, int* sorted_values, int key_bytes, jboolean floats, int n, void* scratch, size_t bytes) {
  using Sort = cub::DeviceRadixSort;
  if (key_bytes == 8) return Sort::SortKeys(scratch, bytes, (const long long*) keys, (long long*) sorted_keys, n, 0, 64, stream);
  if (floats) return Sort::SortKeys(scratch, bytes, (const float*) keys, (float*) sorted_keys, n, 0, 32, stream);
  if (values) return Sort::SortPairs(scratch, bytes, keys, sorted_keys, values, sorted_values, n, 0, 32, stream);
  return Sort::SortKeys(scratch, bytes, keys, sorted_keys, n, 0, 32, stream);
}

BASELINE(flagged, const int* x, const bool* mask, int* out, int* count, int n, void* scratch, size_t bytes) {
  return cub::DeviceSelect::Flagged(scratch, bytes, x, mask, out, count, n, stream);
}

template <class T>
static int sum_groups(cudaStream_t stream, const int* groups, const T* values, T* sums, int bits, int n, char* scratch, size_t bytes) {
  T* sorted_values = (T*) scratch;
  int *sorted_groups = (int*) (sorted_values + n), *distinct = sorted_groups + n, *count = distinct + n;
  char* rest = (char*) (count + 64);
  bytes -= rest - scratch;
  if (int error = cub::DeviceRadixSort::SortPairs(rest, bytes, groups, sorted_groups, values, sorted_values, n, 0, bits, stream)) return error;
  return cub::DeviceReduce::ReduceByKey(rest, bytes, sorted_groups, distinct, sorted_values, sums, count, cuda::std::plus<T>{}, n, stream);
}

BASELINE(groupSums, const int* groups, const int* values, int* sums, int value_bytes, int bits, int n, char* scratch, size_t bytes) {
  if (value_bytes == 8) return sum_groups(stream, groups, (const long long*) values, (long long*) sums, bits, n, scratch, bytes);
  return sum_groups(stream, groups, values, sums, bits, n, scratch, bytes);
}

BASELINE(uniform, float* out, int n) {
  constexpr int PHILOX4_32_10 = 161;
  static void* library = dlopen("libcurand.so.10", RTLD_NOW);
  if (!library) return -1;
  static auto create = (int (*)(void**, int)) dlsym(library, "curandCreateGenerator");
  static auto set_stream = (int (*)(void*, cudaStream_t)) dlsym(library, "curandSetStream");
  static auto generate = (int (*)(void*, float*, size_t)) dlsym(library, "curandGenerateUniform");
  static void* generator;
  if (int error = generator ? 0 : create(&generator, PHILOX4_32_10)) return error;
  if (int error = set_stream(generator, stream)) return error;
  return generate(generator, out, n);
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
