// Sends the values of a print to the host, which has the text and does the formatting.
#pragma once
#include "core.cuh"

namespace wb {

struct Prints {
  u64 used, dropped, capacity;
  u64 words[1];
};

WB_INLINE u64 word(uint3 index) { return (u64) index.x << 32 | index.y << 16 | index.z; }

template <class... Values>
WB_INLINE void print(const Thread& thread, int site, Values... values) {
  // After a fault Java would not have got this far.
  thread.poll();
  Prints* prints = thread.launch.prints;
  constexpr u64 size = 3 + sizeof...(values);
  u64 at = atomicAdd(&prints->used, size);
  u64* next = (u64*) prints + 3 + at;
  if (at + size > prints->capacity) {
    if (at < prints->capacity) *next = 0;
    atomicAdd(&prints->dropped, 1);
    return;
  }
  *next++ = (u64) thread.launch.kernel << 32 | site;
  *next++ = word((uint3) blockIdx);
  *next++ = word((uint3) threadIdx);
  (void(*next++ = word(values)), ...);
}

}  // namespace wb
