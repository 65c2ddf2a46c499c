#include <cstdio>
#include <vendor/triple.cuh>

extern "C" __global__ void greet(int x) { printf("%s %d", GREETING, triple(x)); }
