// A libcuda.so.1 for one thread. Its device memory is the host's, and it does all work at once.
// It loads only the fatbins that it was built for, and in their place runs the source that they came from.
#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "stand-in.h"

namespace stand_in {

bool run_grid(dim3 grid, dim3 block, unsigned shared_bytes, std::function<void()> thread);

using Module = std::map<std::string, Binder>;

static std::map<std::string, Module>& modules() {
  static std::map<std::string, Module> by_fatbin;
  return by_fatbin;
}

int add_kernel(const char* fatbin, const char* symbol, Binder binder) {
  modules()[fatbin][symbol] = binder;
  return 0;
}

}  // namespace stand_in

using namespace stand_in;

enum { SUCCESS = 0, INVALID_IMAGE = 200, NOT_FOUND = 500, LAUNCH_FAILED = 719, CAPTURE_UNSUPPORTED = 900, CAPTURE_INVALIDATED = 901 };

using Work = std::function<int()>;
using Graph = std::vector<Work>;

struct Stream {
  Graph* capturing = nullptr;
  bool spoilt = false;
};

static int submit(Stream* stream, Work work) {
  if (!stream || !stream->capturing) return work();
  stream->capturing->push_back(work);
  return SUCCESS;
}

template <class T, class Value>
static int give(T* result, Value value) {
  *result = value;
  return SUCCESS;
}

// New memory holds junk, so that a kernel which needs zeros fails without them.
static int allocate(void** address, size_t bytes) { return give(address, std::memset(std::aligned_alloc(256, (bytes + 255) & -256), 0xa5, bytes)); }

template <class T>
static int fill(T* at, T value, size_t count, Stream* stream) {
  return submit(stream, [=] { return std::fill_n(at, count, value), SUCCESS; });
}

extern "C" {

#define DOES_NOTHING(name) int name() { return SUCCESS; }
DOES_NOTHING(cuInit)
DOES_NOTHING(cuCtxSetCurrent)
DOES_NOTHING(cuCtxSetLimit)
DOES_NOTHING(cuCtxSynchronize)
DOES_NOTHING(cuDeviceGetUuid)
DOES_NOTHING(cuDeviceGetUuid_v2)
DOES_NOTHING(cuDevicePrimaryCtxRelease_v2)
DOES_NOTHING(cuEventDestroy_v2)
DOES_NOTHING(cuEventQuery)
DOES_NOTHING(cuEventRecord)
DOES_NOTHING(cuEventSynchronize)
DOES_NOTHING(cuFuncSetAttribute)
DOES_NOTHING(cuGraphDestroy)
DOES_NOTHING(cuGraphExecDestroy)
DOES_NOTHING(cuMemHostRegister_v2)
DOES_NOTHING(cuMemHostUnregister)
DOES_NOTHING(cuModuleUnload)
DOES_NOTHING(cuStreamDestroy_v2)
DOES_NOTHING(cuStreamQuery)
DOES_NOTHING(cuStreamWaitEvent)

int cuDriverGetVersion(int* version) { return give(version, 13000); }
int cuDeviceGetCount(int* count) { return give(count, 1); }
int cuDeviceGet(int* device) { return give(device, 0); }
int cuDeviceGetName(char* name) { return std::strcpy(name, "Stand-in"), SUCCESS; }
int cuDeviceTotalMem_v2(size_t* bytes) { return give(bytes, 1ull << 32); }
int cuMemGetInfo_v2(size_t* free, size_t* total) { return give(free, *total = 1ull << 32); }
int cuDevicePrimaryCtxRetain(void** context) { return give(context, new char); }
int cuCtxGetLimit(size_t* stack_bytes) { return give(stack_bytes, 1024); }
int cuCtxGetStreamPriorityRange(int* least, int* greatest) { return give(least, *greatest = 0); }
int cuStreamCreateWithPriority(Stream** stream) { return give(stream, new Stream); }
int cuEventCreate(void** event) { return give(event, new char); }
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void*, int threads) { return give(blocks, std::min(32, 2048 / threads)); }

int cuDeviceGetAttribute(int* value, int attribute) {
  enum { MULTIPROCESSORS = 16, RESIDENT_THREADS = 39, MAJOR = 75, SHARED_BYTES = 97 };
  std::map<int, int> values{{MULTIPROCESSORS, 2}, {RESIDENT_THREADS, 2048}, {MAJOR, 9}, {SHARED_BYTES, SHARED_BYTES_IN_A_BLOCK}};
  return give(value, values[attribute]);
}

int cuFuncGetAttribute(int* value, int attribute) {
  enum { LARGEST_BLOCK = 0 };
  return give(value, attribute == LARGEST_BLOCK ? 1024 : 0);
}

int cuMemAlloc_v2(void** address, size_t bytes) { return allocate(address, bytes); }
int cuMemHostAlloc(void** address, size_t bytes) { return allocate(address, bytes); }
int cuMemFree_v2(void* address) { return std::free(address), SUCCESS; }
int cuMemFreeHost(void* address) { return cuMemFree_v2(address); }
int cuMemsetD8Async(char* at, char value, size_t count, Stream* stream) { return fill(at, value, count, stream); }
int cuMemsetD16Async(short* at, short value, size_t count, Stream* stream) { return fill(at, value, count, stream); }
int cuMemsetD32Async(int* at, int value, size_t count, Stream* stream) { return fill(at, value, count, stream); }

int cuMemcpyAsync(void* to, void* from, size_t bytes, Stream* stream) {
  return submit(stream, [=] { return std::memmove(to, from, bytes), SUCCESS; });
}

int cuMemcpyHtoDAsync_v2(void* to, void* from, size_t bytes, Stream* stream) { return cuMemcpyAsync(to, from, bytes, stream); }
int cuMemcpyDtoHAsync_v2(void* to, void* from, size_t bytes, Stream* stream) { return cuMemcpyAsync(to, from, bytes, stream); }

int cuModuleLoadData(Module** loaded, const char* image) {
  for (auto& [fatbin, module] : modules()) {
    std::ifstream file(fatbin, std::ios::binary);
    if (file && std::equal(std::istreambuf_iterator<char>(file), {}, image)) return give(loaded, &module);
  }
  return INVALID_IMAGE;
}

int cuModuleLoadDataEx(Module** loaded, const char* image) { return cuModuleLoadData(loaded, image); }

int cuModuleGetFunction(Binder** function, Module* module, const char* symbol) {
  return module->count(symbol) ? give(function, &module->at(symbol)) : NOT_FOUND;
}

// A variable in constant memory is one of this library's own.
int cuModuleGetGlobal_v2(void** address, size_t*, Module*, const char* symbol) {
  *address = dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), symbol);
  return *address ? SUCCESS : NOT_FOUND;
}

int cuLaunchKernel(Binder* function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared,
                   Stream* stream, void** parameters) {
  std::function<void()> thread = (*function)(parameters);
  return submit(stream, [=] { return run_grid({gx, gy, gz}, {bx, by, bz}, shared, thread) ? SUCCESS : LAUNCH_FAILED; });
}

// Blocks run one after another, so only a grid of one can wait at its barrier.
int cuLaunchCooperativeKernel(Binder* function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                              unsigned shared, Stream* stream, void** parameters) {
  return gx * gy * gz > 1 ? LAUNCH_FAILED : cuLaunchKernel(function, gx, gy, gz, bx, by, bz, shared, stream, parameters);
}

int cuStreamBeginCapture_v2(Stream* stream) { return give(&stream->capturing, new Graph); }
int cuStreamSynchronize(Stream* stream) { return stream && stream->capturing ? (stream->spoilt = true, CAPTURE_UNSUPPORTED) : SUCCESS; }

int cuStreamEndCapture(Stream* stream, Graph** graph) {
  Graph* captured = std::exchange(stream->capturing, nullptr);
  return std::exchange(stream->spoilt, false) ? CAPTURE_INVALIDATED : give(graph, captured);
}

int cuGraphGetNodes(Graph* graph, void*, size_t* count) { return give(count, graph->size()); }
int cuGraphInstantiateWithFlags(Graph** executable, Graph* graph) { return give(executable, graph); }

int cuGraphLaunch(Graph* graph) {
  for (Work& work : *graph) {
    if (int failure = work()) return failure;
  }
  return SUCCESS;
}
}
