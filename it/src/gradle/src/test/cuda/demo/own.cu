#include "demo/twice.cuh"

extern "C" __global__ void own(int* x) { x[0] = twice(x[1]); }
