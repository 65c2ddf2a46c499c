// The benchmarks' kernels as a CUDA programmer would write them. Where the Java is strict, __fmul_rn
// keeps nvcc from fusing.
#define KERNEL extern "C" __global__ void

KERNEL saxpy(float a, const float* __restrict__ x, float* __restrict__ y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = __fmul_rn(a, x[i]) + y[i];
}

KERNEL axpy4(float a, const float4* __restrict__ x, const float4* __restrict__ y, float4* __restrict__ out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float4 p = x[i], q = y[i];
    out[i] = {__fmul_rn(a, p.x) + q.x, __fmul_rn(a, p.y) + q.y, __fmul_rn(a, p.z) + q.z, __fmul_rn(a, p.w) + q.w};
  }
}

KERNEL stencil(const float* __restrict__ in, float* __restrict__ out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= 1 && y >= 1 && y < height - 1 && x < width - 1) {
    int i = y * width + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  }
}

KERNEL __launch_bounds__(256) transpose(const float* __restrict__ in, float* __restrict__ out, int width, int height) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) {
    if (x < width && y + j < height) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
  }
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) {
    if (x < height && y + j < width) out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
  }
}

__device__ float over_warp(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
  return value;
}

KERNEL sum(const float* __restrict__ x, int n, float* total) {
  float sum = 0;
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) sum += x[i];
  sum = over_warp(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

KERNEL __launch_bounds__(256) histogram(const unsigned char* __restrict__ data, int n, int* counts) {
  __shared__ int own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) atomicAdd(&own[data[i]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

KERNEL sparse(const int* __restrict__ starts, const int* __restrict__ columns, const float* __restrict__ values,
              const float* __restrict__ x, float* __restrict__ y, int rows) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row < rows) {
    float sum = 0;
    for (int j = starts[row] + lane, end = starts[row + 1]; j < end; j += 32) sum += __fmul_rn(values[j], x[columns[j]]);
    sum = over_warp(sum);
    if (lane == 0) y[row] = sum;
  }
}

KERNEL __launch_bounds__(1024) tiled(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
  __shared__ float left[32][32], right[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 32 + ty, column = blockIdx.x * 32 + tx;
  float sum = 0;
  for (int t = 0; t < n; t += 32) {
    left[ty][tx] = a[row * n + t + tx];
    right[ty][tx] = b[(t + ty) * n + column];
    __syncthreads();
    for (int k = 0; k < 32; k++) sum = fmaf(left[ty][k], right[k][tx], sum);
    __syncthreads();
  }
  c[row * n + column] = sum;
}

KERNEL __launch_bounds__(256, 2) sgemm(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
  __shared__ __align__(16) float left[16 * 132], right[16 * 128];
  int t = threadIdx.x, tx = t % 16, ty = t / 16, top = blockIdx.y * 128, side = blockIdx.x * 128;
  __builtin_assume(t >= 0 && t < 256);
  float sums[64] = {};
  for (int start = 0; start < n; start += 16) {
#pragma unroll
    for (int j = 0; j < 8; j++) {
      int e = t + j * 256;
      left[e % 16 * 132 + e / 16] = a[(top + e / 16) * n + start + e % 16];
      right[e] = b[(start + e / 128) * n + side + e % 128];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; k++) {
      float p[8], q[8];
#pragma unroll
      for (int j = 0; j < 8; j++) {
        p[j] = left[k * 132 + ty * 4 + j / 4 * 64 + j % 4];
        q[j] = right[k * 128 + tx * 4 + j / 4 * 64 + j % 4];
      }
#pragma unroll
      for (int j = 0; j < 64; j++) sums[j] = fmaf(p[j / 8], q[j % 8], sums[j]);
    }
    __syncthreads();
  }
#pragma unroll
  for (int j = 0; j < 64; j++) {
    int i = j / 8, k = j % 8;
    c[(top + ty * 4 + i / 4 * 64 + i % 4) * n + side + tx * 4 + k / 4 * 64 + k % 4] = sums[j];
  }
}

KERNEL __launch_bounds__(256) nbody(const float4* __restrict__ bodies, float3* __restrict__ pulls, int n) {
  __shared__ float4 tile[256];
  int i = blockIdx.x * 256 + threadIdx.x;
  float4 own = bodies[i];
  float3 pull = {};
  for (int start = 0; start < n; start += 256) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#pragma unroll 32
    for (float4 other : tile) {
      float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-3f), weight = other.w * inverse * inverse * inverse;
      pull = {pull.x + dx * weight, pull.y + dy * weight, pull.z + dz * weight};
    }
    __syncthreads();
  }
  pulls[i] = pull;
}

__device__ float normal_cdf(float d) {
  float k = 1 / (1 + 0.2316419f * fabsf(d));
  float series = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f))));
  float tail = 0.3989423f * expf(-0.5f * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

KERNEL black_scholes(const float* __restrict__ spot, const float* __restrict__ strike, const float* __restrict__ years,
                     float rate, float volatility, float* __restrict__ call, float* __restrict__ put, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float s = spot[i], x = strike[i], t = years[i], spread = volatility * sqrtf(t);
    float d = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float discounted = x * expf(-rate * t), first = normal_cdf(d), second = normal_cdf(d - spread);
    call[i] = s * first - discounted * second;
    put[i] = discounted * (1 - second) - s * (1 - first);
  }
}

KERNEL mandelbrot(int* __restrict__ steps, int width, int height, float left, float top, float pixel, int most) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y < height && x < width) {
    float real = left + __fmul_rn(x, pixel), imaginary = top + __fmul_rn(y, pixel), re = 0, im = 0;
    int count = 0;
    while (count < most && __fmul_rn(re, re) + __fmul_rn(im, im) <= 4) {
      float next = __fmul_rn(re, re) - __fmul_rn(im, im) + real;
      im = __fmul_rn(2 * re, im) + imaginary;
      re = next;
      count++;
    }
    steps[y * width + x] = count;
  }
}
