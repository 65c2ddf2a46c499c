package dev.warpbean.runtime.internal.jvm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Works out {@code activeMask()}. Lanes are together if they are at the same call when no lane can
 * get further. Those earliest in the program go first, so they can catch up with the rest.
 */
final class Convergence {
  private final Map<WarpId, List<Request>> waiting = new LinkedHashMap<>();

  private record WarpId(BlockRun block, int warp) {}

  static final class Request {
    private final Fiber fiber;
    private final KernelStack.Path path = KernelStack.path();
    private int mask;

    private Request(Fiber fiber) {
      this.fiber = fiber;
    }

    int mask() {
      return mask;
    }
  }

  Request join(Fiber fiber) {
    Request request = new Request(fiber);
    waiting
        .computeIfAbsent(
            new WarpId(fiber.block(), fiber.rank() / BlockRun.WARP_SIZE), warp -> new ArrayList<>())
        .add(request);
    return request;
  }

  void releaseEarliest(Deque<Fiber> ready) {
    for (List<Request> warp : waiting.values()) {
      KernelStack.Path earliest =
          Collections.min(warp.stream().map(request -> request.path).toList());
      List<Request> together =
          warp.stream().filter(request -> request.path.equals(earliest)).toList();
      int mask = together.stream().mapToInt(request -> 1 << request.fiber.rank()).sum();
      for (Request request : together) {
        request.mask = mask;
        ready.add(request.fiber);
      }
      warp.removeAll(together);
    }
    waiting.values().removeIf(List::isEmpty);
  }
}
