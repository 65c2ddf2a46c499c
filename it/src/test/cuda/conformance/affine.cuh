#pragma once

struct Affine {
  float scale, shift;

  __device__ double operator()(float x) const { return (double) scale * x + shift; }
};
