// Accesses of 16 bytes, products of packed bytes, and loads of what a launch never writes.
#pragma once
#include "core.cuh"

namespace wb {

template <class T>
struct Run {
  static constexpr int LENGTH = 16 / sizeof(T);
  T* data;
  bool aligned, read_only;
};

template <class T>
WB_INLINE bool is_aligned(Array<T> array) { return (u64) array.data % 16 == 0; }

// Every row is.
template <class Rows>
WB_INLINE bool is_aligned(Rows rows) { return ((u64) rows.data | rows.columns * sizeof(*rows.data)) % 16 == 0; }

template <class T>
WB_INLINE Run<T> run(Array<T> array, int index) { return {array.data + index, is_aligned(Array<T>{array.data + index}), false}; }

// A short array has no 16 bytes to go on with, so this check does branch. It names the first bad index.
template <class T>
WB_INLINE Run<T> run(Array<T> array, int index, Thread& thread, int site) {
  if (__builtin_expect(index < 0 || index > array.length - Run<T>::LENGTH, 0)) {
    thread.at(array, (u32) index < (u32) array.length ? array.length : index, site);
    thread.poll();
    __builtin_unreachable();
  }
  return run(array, index);
}

template <class T>
WB_INLINE Run<T> aligned(Run<T> run) { return {run.data, true, run.read_only}; }

template <class T>
WB_INLINE Run<T> read_only(Run<T> run) { return {run.data, run.aligned, true}; }

#ifdef __NVCC__
// Volatile, or nvcc takes it for arithmetic, and lifts it out of loops and over the tests that guard it.
WB_INLINE uint4 read_only(const uint4& cell) {
  uint4 value;
  asm volatile("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w) : "l"(&cell));
  return value;
}
#endif

// A record cannot be copied through a volatile pointer, and those here are one short.
template <class T, int BYTES = sizeof(T)> struct Scalar { using type = T; };
template <class T> struct Scalar<T, 2> { using type = short; };

// The narrow ways are volatile because nvcc would otherwise merge the wide ones into them.
template <class Vector, class T>
WB_INLINE Vector load(Run<T> run) {
  Vector vector;
  if (__builtin_expect(run.aligned, 1)) {
    uint4 words = run.read_only ? read_only(*(const uint4*) run.data) : *(const uint4*) run.data;
    memcpy(&vector, &words, 16);
  } else {
    using S = typename Scalar<T>::type;
    S elements[Run<T>::LENGTH];
    for (int i = 0; i < Run<T>::LENGTH; i++) elements[i] = ((volatile S*) run.data)[i];
    memcpy(&vector, elements, 16);
  }
  return vector;
}

template <class Vector, class T>
WB_INLINE void store(Run<T> run, Vector vector) {
  if (__builtin_expect(run.aligned, 1)) {
    uint4 words;
    memcpy(&words, &vector, 16);
    *(uint4*) run.data = words;
  } else {
    using S = typename Scalar<T>::type;
    S elements[Run<T>::LENGTH];
    memcpy(elements, &vector, 16);
    for (int i = 0; i < Run<T>::LENGTH; i++) ((volatile S*) run.data)[i] = elements[i];
  }
}

WB_INLINE int dot_of_bytes(int a, int b, int sum) {
#ifdef __CUDA_ARCH__
  return __dp4a(a, b, sum);
#else
  for (int shift = 0; shift < 32; shift += 8) sum = (u32) sum + (signed char) (a >> shift) * (signed char) (b >> shift);
  return sum;
#endif
}

}  // namespace wb
