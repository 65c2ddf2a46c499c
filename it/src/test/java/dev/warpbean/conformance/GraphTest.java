package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.ChildLaunch;
import dev.warpbean.device.Grid;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Warp;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Event;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.MemoryUsage;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Recording work once, and replaying it. */
class GraphTest extends OnDevice {
  @GpuKernel
  static void divide(int[] divisor, int[] quotient) {
    // A loop that watches for its launch's failure, and so would notice a stale one.
    int steps = 0;
    while (steps != 5000) {
      steps += 1 + divisor[1];
    }
    quotient[0] = steps / divisor[0];
  }

  @GpuKernel
  static void rounds(int[] cells) {
    int mine = cells[1 - BlockIdx.x()];
    Grid.sync();
    cells[BlockIdx.x()] = mine + 1 + BlockIdx.x();
    if (BlockIdx.x() == 0) {
      System.out.println("was " + mine);
    }
  }

  @GpuKernel
  static void parent(int[] cells) {
    ChildLaunch.grid(1)
        .block(32)
        .run(
            () -> {
              int total = Warp.reduce(ThreadIdx.x(), Integer::sum);
              if (ThreadIdx.x() == 0) {
                cells[0] += total;
              }
            });
  }

  @Test
  void aReplayRunsLaunchesCopiesFillsAndPatternsOnTheArraysAsTheyNowAre() {
    int length = 100_000;
    try (Device device = open();
        Stream stream = device.newStream();
        DeviceInts x = device.ints(length);
        DeviceInts total = device.ints(1);
        PinnedArray<int[]> in = PinnedArray.like(x, 1);
        PinnedArray<int[]> out = PinnedArray.like(total)) {
      StepsKernels kernels = StepsKernels.on(stream);
      Graph graph =
          stream.capture(
              () -> {
                x.fill(1, stream);
                stream.copy(in, x.slice(0, 1));
                kernels.twiceInto(x, x);
                kernels.sumInclusiveScanInto(x, 0, x);
                kernels.sumInto(total, 0, x.slice(0, 20_000));
                kernels.add(ONE, 5, total, total);
                stream.copy(total, out);
              });
      assertThat(x.toArray()).as("recording runs nothing").containsOnly(0);
      MemoryUsage before = device.memory();
      for (int i = 0; i < (device.isGpu() ? 1000 : 100); i++) {
        in.copyFrom(new int[] {i});
        graph.replay();
        assertThat(out.toArray()).containsExactly(20_000 * (2 * i + 19_999) + 5);
      }
      assertThat(List.of(device.memory().heldBytes(), device.memory().cachedBytes()))
          .containsExactly(before.heldBytes(), before.cachedBytes());
      graph.close();
      graph.close();
      assertThatThrownBy(graph::replay).hasMessage("The graph is closed.");
    }
  }

  @Test
  void aGraphKeepsItsArraysAlive() {
    try (Device device = open();
        DeviceInts result = device.ints(1000)) {
      Stream stream = device.defaultStream();
      long held = device.memory().heldBytes();
      DeviceInts input = device.copyOf(Steps.counting(1000));
      Graph graph =
          stream.capture(() -> StepsKernels.on(stream).add(Steps.all(result), 0, input, result));
      input.close();
      try (DeviceInts other = device.copyOf(new int[1000])) {
        graph.replay();
        graph.close();
        assertThat(result.toArray()).isEqualTo(Steps.counting(1000));
        assertThat(other.toArray()).containsOnly(0);
      }
      device.synchronize();
      assertThat(device.memory().heldBytes()).isEqualTo(held);
    }
  }

  @Test
  void eachReplayHasItsOwnFault() {
    try (Stream stream = DEVICE.newStream();
        DeviceInts divisor = DEVICE.ints(2);
        DeviceInts quotient = DEVICE.ints(1);
        Graph graph =
            stream.capture(() -> GraphTestKernels.on(stream).divide(ONE, divisor, quotient))) {
      graph.replay();
      CompletableFuture<Void> first = stream.whenDone();
      graph.replay();
      graph.replay();
      Event failed = stream.record();
      divisor.slice(0, 1).fill(50, stream);
      graph.replay();
      assertThat(first).failsWithin(Duration.ofMinutes(1));
      KernelException later = faultOf(failed::synchronize);
      assertThat(later).hasMessageContainingAll("GraphTest.divide", "/ by zero");
      assertThat(later.getSuppressed()).hasSize(1);
      assertThat(quotient.toArray()).containsExactly(100);
    }
  }

  @Test
  void aFaultAfterReplaysThatWereWaitedForGoesToItsOwnWait() {
    try (Stream stream = DEVICE.newStream();
        DeviceInts divisor = DEVICE.ints(2);
        DeviceInts quotient = DEVICE.ints(1);
        Graph graph =
            stream.capture(() -> GraphTestKernels.on(stream).divide(ONE, divisor, quotient))) {
      for (int by : new int[] {1, 2, 0, 0, 5, 10, 0, 50}) {
        divisor.copyFrom(new int[] {by, 0});
        try (Event before = stream.record()) {
          graph.replay();
          before.synchronize();
        }
        if (by == 0) {
          assertThat(faultOf(stream::synchronize)).hasMessageContaining("/ by zero");
        } else {
          stream.synchronize();
          assertThat(quotient.toArray()).containsExactly(5000 / by);
        }
      }
    }
  }

  @Test
  void cooperativeLaunchesAndPrintsAreReplayedButChildLaunchesAreRefused() {
    try (Stream stream = DEVICE.newStream();
        DeviceInts cells = DEVICE.ints(2);
        DeviceInts sum = DEVICE.ints(1)) {
      GraphTestKernels kernels = GraphTestKernels.on(stream);
      Graph graph =
          stream.capture(() -> kernels.rounds(Launch.grid(2).block(1).cooperative(), cells));
      String printed =
          printedBy(
              () -> {
                IntStream.range(0, 3).forEach(i -> graph.replay());
                stream.synchronize();
              });
      assertThat(printed.lines()).containsExactly("was 0", "was 2", "was 3");
      assertThatThrownBy(() -> stream.capture(() -> kernels.parent(ONE, sum)))
          .hasMessageContaining("because it launches child grids");
      kernels.parent(ONE, sum);
      assertThat(sum.toArray()).containsExactly(496);
    }
  }

  @Test
  void whatCannotBeCapturedIsRefusedAndLeavesNothingBehind() {
    try (Device device = open();
        Stream stream = device.newStream();
        DeviceInts x = device.ints(4);
        Event event = stream.record();
        Graph empty = stream.capture(() -> {})) {
      StepsKernels kernels = StepsKernels.on(stream);
      Map<String, Runnable> refused = new LinkedHashMap<>();
      refused.put("A wait", stream::synchronize);
      refused.put("A copy or fill that waits", x::toArray);
      refused.put("Making an array", () -> kernels.twice(x));
      refused.put("Making an array ", () -> device.ints(1));
      refused.put("A reduction that returns its value", () -> kernels.sum(0, x));
      refused.put("A launch that waits", () -> kernels.add(ONE, 1, new int[1], new int[1]));
      refused.put("An event", stream::record);
      refused.put("A wait for an event", () -> stream.waitFor(event));
      refused.put("A future", stream::whenDone);
      refused.put("Work on another stream", () -> x.fill(1, device.defaultStream()));
      refused.put("Another capture", () -> stream.capture(() -> {}));
      refused.put("A replay", empty::replay);
      long held = device.memory().heldBytes();
      DeviceInts used = device.ints(4);
      refused.forEach(
          (subject, step) ->
              assertThatThrownBy(
                      () ->
                          stream.capture(
                              () -> {
                                kernels.add(ONE, 1, used, x);
                                step.run();
                              }))
                  .isInstanceOf(IllegalStateException.class)
                  .hasMessageStartingWith(subject.strip() + " cannot be captured"));
      used.close();
      empty.replay();
      assertThat(device.memory().heldBytes()).isEqualTo(held);
      assertThat(x.toArray()).containsOnly(0);
    }
  }

  @Test
  void anotherThreadsWorkIsNotCaptured() {
    try (Stream stream = DEVICE.newStream();
        DeviceInts x = DEVICE.ints(1)) {
      StepsKernels kernels = StepsKernels.on(stream);
      Graph graph =
          stream.capture(
              () -> {
                kernels.add(ONE, 1, x, x);
                CompletableFuture.runAsync(
                        () -> {
                          kernels.add(ONE, 100, x, x);
                          stream.synchronize();
                        },
                        task -> new Thread(task).start())
                    .join();
              });
      graph.replay();
      graph.replay();
      assertThat(x.toArray()).containsExactly(102);
    }
  }
}
