// A project's own header, which the conformance suite binds a Java method to.
#pragma once

namespace example {

__device__ inline int triple(int x) { return 3 * x; }

}  // namespace example
