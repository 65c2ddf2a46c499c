package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Event;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which wait gets which fault. */
class FutureTest extends OnDevice {
  private static String failureOf(CompletableFuture<?> future) {
    Throwable failure = catchThrowableOfType(ExecutionException.class, future::get).getCause();
    assertThat(failure).isInstanceOf(KernelException.class);
    return failure.getCause().getMessage();
  }

  @Test
  void aFutureCompletesAfterTheWorkBeforeIt() {
    long[] expected = {0};
    Steps.delay(Steps.SLOW, expected);
    try (Stream stream = DEVICE.newStream();
        DeviceLongs state = DEVICE.longs(1);
        PinnedArray<long[]> host = PinnedArray.like(state)) {
      StepsKernels.on(stream).delay(ONE, Steps.SLOW, state);
      stream.copy(state, host);
      // What is chained to one future may wait for a later one.
      assertThat(
              stream
                  .whenDone()
                  .thenApply(done -> host.buffer().getLong(0))
                  .thenApply(
                      value -> {
                        stream.whenDone().join();
                        return value;
                      })
                  .join())
          .isEqualTo(expected[0]);
    }
  }

  @Test
  void eachFutureCarriesTheFaultOfItsOwnWorkAndNoOtherWaitDoes() {
    try (Stream stream = DEVICE.newStream();
        DeviceLongs state = DEVICE.longs(1)) {
      StepsKernels kernels = StepsKernels.on(stream);
      kernels.delay(ONE, Steps.SLOW, state);
      List<CompletableFuture<Void>> futures = new ArrayList<>();
      for (int tag = 0; tag < 30; tag++) {
        if (tag % 3 == 1) {
          kernels.fail(ONE, tag);
        }
        futures.add(stream.whenDone());
      }
      stream.synchronize();
      for (int tag = 0; tag < 30; tag++) {
        if (tag % 3 == 1) {
          assertThat(failureOf(futures.get(tag))).isEqualTo("tag " + tag);
        } else {
          assertThat(futures.get(tag)).succeedsWithin(Duration.ofMinutes(1));
        }
      }
    }
  }

  @Test
  void closingAStreamCompletesItsFuturesAndThrowsWhatNoneCovered() {
    Stream stream = DEVICE.newStream();
    StepsKernels kernels = StepsKernels.on(stream);
    kernels.fail(ONE, 1);
    CompletableFuture<Void> future = stream.whenDone();
    kernels.fail(ONE, 2);
    assertThat(faultOf(stream::close).getCause()).hasMessage("tag 2");
    assertThat(failureOf(future)).isEqualTo("tag 1");
    stream.close();
    assertThatThrownBy(stream::whenDone).hasMessageContaining("closed");
  }

  @Test
  void aFaultPastTheReportsThatAreKeptIsStillNoSuccess() {
    try (Stream stream = DEVICE.newStream();
        DeviceInts cell = DEVICE.ints(1)) {
      StepsKernels kernels = StepsKernels.on(stream);
      IntStream.range(0, 70).forEach(tag -> kernels.fail(ONE, tag));
      Event middle = stream.record();
      kernels.fail(ONE, 70);
      Event afterTheFaults = stream.record();
      kernels.add(ONE, 1, cell, cell);
      while (!afterTheFaults.isDone()) {
        Thread.onSpinWait();
      }
      assertThat(faultOf(middle::synchronize).getCause()).hasMessage("tag 0");
      assertThat(faultOf(afterTheFaults::synchronize))
          .hasMessageContaining("More than 64 launches");
      assertThat(cell.toArray()).containsExactly(1);
      kernels.fail(ONE, 71);
      assertThat(faultOf(stream::synchronize).getCause()).hasMessage("tag 71");
    }
  }

  @Test
  void threadsThatShareAStreamEachGetTheirOwnLaunchesFaults() {
    StepsKernels kernels = StepsKernels.on(DEVICE);
    List<CompletableFuture<Void>> threads =
        IntStream.range(0, 8)
            .mapToObj(
                own ->
                    CompletableFuture.runAsync(
                        () -> {
                          for (int i = 0; i < 50; i++) {
                            if (own % 2 == 0) {
                              assertOutOfBounds(
                                  () ->
                                      kernels.add(
                                          Launch.over(own + 1), 1, new int[own], new int[own + 1]),
                                  own,
                                  own);
                            } else {
                              kernels.add(ONE, 1, new int[1], new int[1]);
                            }
                          }
                        },
                        task -> new Thread(task).start()))
            .toList();
    assertThat(threads)
        .allSatisfy(thread -> assertThat(thread).succeedsWithin(Duration.ofMinutes(1)));
  }

  @Test
  void aPriorityIsGrantedUpToTheDevicesHighest() {
    try (Stream urgent = DEVICE.newStream(1);
        Stream most = DEVICE.newStream(1000);
        DeviceInts x = most.ints(3)) {
      assertThat(List.of(DEVICE.defaultStream().priority(), urgent.priority()))
          .containsExactly(0, 1);
      assertThat(most.priority()).isBetween(1, 5);
      StepsKernels.on(most).add(Steps.all(x), 4, x, x);
      assertThat(x.toArray()).containsOnly(4);
      assertThatThrownBy(() -> DEVICE.newStream(-1)).hasMessageContaining("0 or higher");
    }
  }
}
