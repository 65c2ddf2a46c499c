// Launches from a kernel. A file that includes this has to be device-linked.
#pragma once
#include "core.cuh"

namespace wb {

struct ChildLaunch {
  int3 grid, block;
  int shared_bytes;
  cudaStream_t stream;

  WB_INLINE ChildLaunch with_block(int x, int y, int z) const { return {grid, {x, y, z}, shared_bytes, stream}; }
  WB_INLINE ChildLaunch with_shared_bytes(int bytes) const { return {grid, block, bytes, stream}; }
  WB_INLINE ChildLaunch on(cudaStream_t other) const { return {grid, block, shared_bytes, other}; }

  // The same test as in ChildShape.java.
  WB_INLINE bool is_valid() const {
    return grid.x >= 0 && within(grid.y, 0, 65535) && within(grid.z, 0, 65535) &&
           within(block.x, 1, 1024) && within(block.y, 1, 1024) && within(block.z, 1, 64) &&
           block.x * block.y * block.z <= 1024 && (i64) grid.x * block.x <= 1LL << 31 &&
           within(shared_bytes, 0, 49152);
  }

  static WB_INLINE bool within(int value, int least, int most) { return value >= least && value <= most; }
};

WB_INLINE ChildLaunch child_grid(int x, int y, int z) { return {{x, y, z}, {1, 1, 1}, 0, nullptr}; }

// A failure stays the thread's last error, which the next launch reports.
WB_INLINE cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

WB_INLINE void close_stream(cudaStream_t stream) {
  if (stream != nullptr && stream != cudaStreamTailLaunch && stream != cudaStreamFireAndForget) {
    cudaStreamDestroy(stream);
  }
}

// The child shares its parent's ticket, so its faults and prints count as the parent's.
template <auto kernel, int LEAST_SHARED_BYTES, class Body>
WB_INLINE int launch_child(const Thread& thread, ChildLaunch shape, Body body) {
  thread.poll();
  // A family that waits for what a failed member would have done must not go on for ever.
  if (thread.launch_failed()) exit_thread();
  if (shape.grid.x == 0 || shape.grid.y == 0 || shape.grid.z == 0) return cudaSuccess;
  Launch launch = thread.launch;
  launch.shared_bytes = shape.shared_bytes;
  int allocated = shape.shared_bytes < LEAST_SHARED_BYTES ? LEAST_SHARED_BYTES : shape.shared_bytes;
  kernel<<<dim3(shape.grid.x, shape.grid.y, shape.grid.z), dim3(shape.block.x, shape.block.y, shape.block.z),
           allocated, shape.stream>>>(launch, body);
  return cudaGetLastError();
}

}  // namespace wb
