// The test before a loop: every value that an index will take, worked out from the counters' own.
#pragma once
#include "math.cuh"
#include "vectors.cuh"

namespace wb {

// The ends mean something only if `exact`, which also says that no step on the way to them wraps.
template <class T>
struct Bounds {
  T low, high;
  bool exact;
};

template <class T>
WB_INLINE Bounds<T> between(T low, T high) { return {low, high, true}; }

template <class T>
WB_INLINE Bounds<T> just(T value) { return between(value, value); }

// A sum has wrapped if its sign is that of neither operand. As bits, that is one instruction for each end.
template <class T>
WB_INLINE Bounds<T> operator+(Bounds<T> a, Bounds<T> b) {
  T low = add(a.low, b.low), high = add(a.high, b.high);
  T wrapped = ((a.low ^ low) & (b.low ^ low)) | ((a.high ^ high) & (b.high ^ high));
  return {low, high, bool(a.exact & b.exact & (wrapped >= 0))};
}

template <class T>
WB_INLINE Bounds<T> operator-(Bounds<T> a, Bounds<T> b) {
  T low = sub(a.low, b.high), high = sub(a.high, b.low);
  T wrapped = ((a.low ^ low) & (a.low ^ b.high)) | ((a.high ^ high) & (a.high ^ b.low));
  return {low, high, bool(a.exact & b.exact & (wrapped >= 0))};
}

template <class T>
WB_INLINE Bounds<T> scaled(Bounds<T> a, T by) {
  T first = mul(a.low, by), last = mul(a.high, by);
  return {min(first, last), max(first, last), bool(a.exact & multiply_exact_fits(a.low, by) & multiply_exact_fits(a.high, by))};
}

template <class T>
WB_INLINE Bounds<T> operator*(Bounds<T> a, Bounds<T> b) {
  Bounds<T> first = scaled(a, b.low), last = scaled(a, b.high);
  return {min(first.low, last.low), max(first.high, last.high), bool(b.exact & first.exact & last.exact)};
}

template <class T>
WB_INLINE Bounds<T> operator/(Bounds<T> a, Bounds<T> b) {
  return {a.low / max(b.high, (T) 1), a.high / max(b.low, (T) 1), bool(a.exact & b.exact & (a.low >= 0) & (b.low > 0))};
}

template <class T>
WB_INLINE Bounds<T> operator%(Bounds<T> a, Bounds<T> b) {
  return {0, min(a.high, sub(b.high, (T) 1)), bool(a.exact & b.exact & (a.low >= 0) & (b.low > 0))};
}

template <class T>
WB_INLINE Bounds<T> operator&(Bounds<T> a, Bounds<T> b) { return {0, b.high, bool(a.exact & b.exact & (b.low >= 0))}; }

// The count is a constant. The unsigned shift is the same where no value is negative.
template <class T>
WB_INLINE Bounds<T> shifted(Bounds<T> a, int count) { return {a.low >> count, a.high >> count, bool(a.exact & (a.low >= 0))}; }

template <class T>
WB_INLINE Bounds<T> least(Bounds<T> a, Bounds<T> b) { return {min(a.low, b.low), min(a.high, b.high), bool(a.exact & b.exact)}; }

template <class T>
WB_INLINE Bounds<T> greatest(Bounds<T> a, Bounds<T> b) { return {max(a.low, b.low), max(a.high, b.high), bool(a.exact & b.exact)}; }

template <class To, class T>
WB_INLINE Bounds<To> converted(Bounds<T> a) { return {(To) a.low, (To) a.high, bool(a.exact & ((To) a.low == a.low) & ((To) a.high == a.high))}; }

// Under a condition that keeps the value GAP from a limit. If none passes it, any ends will do.
template <int GAP, int GRAIN, class T>
WB_INLINE Bounds<T> at_most(Bounds<T> a, Bounds<T> limit) { return {a.low, min(a.high, (T) (sub(limit.high, (T) GAP) & -GRAIN)), bool(a.exact & limit.exact)}; }

template <int GAP, class T>
WB_INLINE Bounds<T> at_least(Bounds<T> a, Bounds<T> limit) { return {max(a.low, add(limit.low, (T) GAP)), a.high, bool(a.exact & limit.exact)}; }

// The values of `for (i = first; i + GAP <= bound; i += step)`, all multiples of GRAIN. Exact if the loop
// moves on and stops before `i + GAP` wraps. If it never runs, its first value stands in.
template <int GAP, int GRAIN, class T>
WB_INLINE Bounds<T> counting_up(Bounds<T> first, Bounds<T> bound, Bounds<T> step) {
  bool exact = first.exact & bound.exact & step.exact & (step.low > 0) & (first.high <= max_value<T> - GAP) & (bound.high >= min_value<T> + GAP) & add_exact_fits(bound.high, step.high);
  T last = max(sub(bound.high, (T) GAP) & -GRAIN, first.low);
  if (first.low == first.high && step.low == step.high) {
    last = sub(last, (T) ((unsigned_t<T>) sub(last, first.low) % max(step.low, (T) 1)));
  }
  return {first.low, last, exact};
}

// Likewise for `for (i = first; i - GAP >= bound; i -= step)`. The complement turns the order round.
template <int GAP, class T>
WB_INLINE Bounds<T> counting_down(Bounds<T> first, Bounds<T> bound, Bounds<T> step) {
  Bounds<T> mirrored = counting_up<GAP, 1, T>({~first.high, ~first.low, first.exact}, {~bound.high, ~bound.low, bound.exact}, step);
  return {~mirrored.high, ~mirrored.low, mirrored.exact};
}

template <class T> WB_INLINE bool is_exact(Bounds<T> a) { return a.exact; }
template <class T> WB_INLINE bool is_positive(T value) { return value > 0; }
template <class T> WB_INLINE bool is_multiple(T value, int of) { return value % of == 0; }
WB_INLINE bool arrays_are_apart(const Thread& thread) { return thread.launch.apart != 0; }

// Whether `width` elements from each index are in an array of this length.
template <class T>
WB_INLINE bool within(Bounds<T> index, T length, int width = 1) { return index.exact & (index.low >= 0) & (index.high <= length - width); }

}  // namespace wb
