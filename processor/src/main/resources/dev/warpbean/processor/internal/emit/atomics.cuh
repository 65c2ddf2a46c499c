// Atomics on global and shared memory. Each is one instruction where the hardware has one.
#pragma once
#include "math.cuh"

namespace wb {

template <int BYTES> struct Word { using type = u64; };
template <> struct Word<4> { using type = u32; };
template <class T> using word_t = typename Word<sizeof(T)>::type;

template <class To, class From>
WB_INLINE To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

template <class T> WB_INLINE word_t<T>* cell_of(T& element) { return (word_t<T>*) &element; }
template <class T> WB_INLINE word_t<T> bits_of(T value) { return same_bits<word_t<T>>(value); }

// In shared memory an atomic read costs little, and tells race checkers that it is one.
template <class T>
WB_INLINE T load_relaxed(T& element) {
  if constexpr (sizeof(T) >= 4) {
    if (__isShared(&element)) return same_bits<T>(atomicOr(cell_of(element), 0));
  }
  return *(volatile T*) &element;
}

template <class T>
WB_INLINE T atomic_exchange(T& element, T value) { return same_bits<T>(atomicExch(cell_of(element), bits_of(value))); }

template <class T>
WB_INLINE T atomic_compare_and_exchange(T& element, T expected, T value) {
  return same_bits<T>(atomicCAS(cell_of(element), bits_of(expected), bits_of(value)));
}

template <class T, class Function>
WB_INLINE T atomic_update(T& element, Function function) {
  T old = load_relaxed(element);
  while (true) {
    T wanted = function(old);
    if (bits_of(wanted) == bits_of(old)) return old;
    T found = atomic_compare_and_exchange(element, old, wanted);
    if (bits_of(found) == bits_of(old)) return old;
    old = found;
  }
}

template <class T>
WB_INLINE T load_acquire(T& element) {
  T value = load_relaxed(element);
  __threadfence();
  return value;
}

template <class T>
WB_INLINE void store_relaxed(T& element, T value) {
  if (__isShared(&element)) atomic_exchange(element, value);
  else *(volatile T*) &element = value;
}

template <class T>
WB_INLINE void store_release(T& element, T value) {
  __threadfence();
  store_relaxed(element, value);
}

template <class T> WB_INLINE T atomic_add(T& element, T value) { return atomicAdd(&element, value); }
WB_INLINE i64 atomic_add(i64& element, i64 value) { return atomicAdd(cell_of(element), value); }

template <class T> WB_INLINE T atomic_subtract(T& element, T value) { return atomic_add(element, neg(value)); }
WB_INLINE float atomic_subtract(float& element, float value) { return atomic_add(element, -value); }
WB_INLINE double atomic_subtract(double& element, double value) { return atomic_add(element, -value); }

template <class T> WB_INLINE T atomic_and(T& element, T value) { return atomicAnd(cell_of(element), bits_of(value)); }
template <class T> WB_INLINE T atomic_or(T& element, T value) { return atomicOr(cell_of(element), bits_of(value)); }
template <class T> WB_INLINE T atomic_xor(T& element, T value) { return atomicXor(cell_of(element), bits_of(value)); }
template <class T> WB_INLINE T atomic_min_unsigned(T& element, T value) { return atomicMin(cell_of(element), bits_of(value)); }
template <class T> WB_INLINE T atomic_max_unsigned(T& element, T value) { return atomicMax(cell_of(element), bits_of(value)); }

WB_INLINE int atomic_min(int& element, int value) { return atomicMin(&element, value); }
WB_INLINE int atomic_max(int& element, int value) { return atomicMax(&element, value); }
WB_INLINE i64 atomic_min(i64& element, i64 value) { return atomicMin(&element, value); }
WB_INLINE i64 atomic_max(i64& element, i64 value) { return atomicMax(&element, value); }

template <class T>
WB_INLINE T atomic_min(T& element, T value) {
  return atomic_update(element, [=](T old) { return is_nan(value) || is_nan(old) ? old : min(old, value); });
}

template <class T>
WB_INLINE T atomic_max(T& element, T value) {
  return atomic_update(element, [=](T old) { return is_nan(value) || is_nan(old) ? old : max(old, value); });
}

template <class T>
WB_INLINE T atomic_nan_min(T& element, T value) {
  return atomic_update(element, [=](T old) { return is_nan(value) ? old : is_nan(old) ? value : min(old, value); });
}

template <class T>
WB_INLINE T atomic_nan_max(T& element, T value) {
  return atomic_update(element, [=](T old) { return is_nan(value) ? old : is_nan(old) ? value : max(old, value); });
}

WB_INLINE int atomic_increment(int& element, int limit) { return atomicInc(cell_of(element), limit); }
WB_INLINE int atomic_decrement(int& element, int limit) { return atomicDec(cell_of(element), limit); }

WB_INLINE i64 atomic_increment(i64& element, u64 limit) {
  return atomic_update(element, [=](u64 old) -> i64 { return old >= limit ? 0 : old + 1; });
}

WB_INLINE i64 atomic_decrement(i64& element, u64 limit) {
  return atomic_update(element, [=](u64 old) -> i64 { return old == 0 || old > limit ? limit : old - 1; });
}

}  // namespace wb
