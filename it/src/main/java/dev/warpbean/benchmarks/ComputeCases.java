package dev.warpbean.benchmarks;

import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;

/** Sets {@link ComputeBound} against its rivals, and against {@link Abstractions}. */
final class ComputeCases {
  private static final int BODIES = 1 << 17;
  private static final int OPTIONS = 1 << 25;
  private static final int SIDE = 4096;

  /** Where fusing is allowed, two compilations may fuse different products. */
  private static final double FUSED_TOLERANCE = 1e-5;

  private final Contest contest;
  private final Stream stream;
  private final ComputeBoundKernels kernels;
  private final AbstractionsKernels others;

  ComputeCases(Contest contest) {
    this.contest = contest;
    this.stream = contest.stream();
    this.kernels = ComputeBoundKernels.on(stream);
    this.others = AbstractionsKernels.on(stream);
  }

  void run() {
    nbody();
    blackScholes();
    mandelbrot();
  }

  /** The records lie on the flat arrays' memory, so that all contenders have the same data. */
  private void nbody() {
    Launch launch = Launch.over(BODIES).block(ComputeBound.BLOCK);
    DeviceFloats flatBodies = contest.keep(stream.copyOf(Samples.random(4 * BODIES, 1)));
    DeviceFloats flatPulls = contest.keep(stream.floats(3 * BODIES));
    DeviceRecords<ComputeBound.Body> bodies =
        contest.keep(
            stream
                .device()
                .at(flatBodies.address(stream))
                .records(ComputeBoundKernels.BODY, BODIES));
    DeviceRecords<ComputeBound.Vector> pulls =
        contest.keep(
            stream
                .device()
                .at(flatPulls.address(stream))
                .records(ComputeBoundKernels.VECTOR, BODIES));
    Contest.Outcome outcome = Contest.Outcome.of(flatPulls, FUSED_TOLERANCE);
    Runnable records = () -> kernels.nbody(launch, bodies, pulls);
    contest.kernel(
        "n-body",
        outcome,
        records,
        () -> kernels.nbodyUnchecked(launch, bodies, pulls),
        Baselines.NAME,
        Baselines.kernel("nbody", stream, launch, bodies, pulls, BODIES));
    contest.pair(
        Results.Group.ABSTRACTIONS,
        "n-body on nested records",
        outcome,
        records,
        "flat",
        () -> others.flatNbody(launch, flatBodies, flatPulls));
  }

  private void blackScholes() {
    Launch launch = Launch.over(OPTIONS).block(ComputeBound.BLOCK);
    DeviceFloats spot = contest.keep(stream.copyOf(Samples.random(OPTIONS, 1, 5, 30)));
    DeviceFloats strike = contest.keep(stream.copyOf(Samples.random(OPTIONS, 2, 1, 100)));
    DeviceFloats years = contest.keep(stream.copyOf(Samples.random(OPTIONS, 3, 0.25, 10)));
    DeviceFloats prices = contest.keep(stream.floats(2 * OPTIONS));
    DeviceFloats call = prices.slice(0, OPTIONS);
    DeviceFloats put = prices.slice(OPTIONS, 2 * OPTIONS);
    contest.kernel(
        "Black-Scholes",
        Contest.Outcome.of(prices, FUSED_TOLERANCE),
        () -> kernels.blackScholes(launch, spot, strike, years, 0.02f, 0.3f, call, put),
        () -> kernels.blackScholesUnchecked(launch, spot, strike, years, 0.02f, 0.3f, call, put),
        Baselines.NAME,
        Baselines.kernel(
            "black_scholes", stream, launch, spot, strike, years, 0.02f, 0.3f, call, put, OPTIONS));
  }

  private void mandelbrot() {
    Launch launch = Launch.over(SIDE, SIDE).block(32, 8);
    DeviceInts steps = contest.keep(stream.ints(SIDE, SIDE));
    float pixel = 3f / SIDE;
    int most = ComputeBound.MOST_STEPS;
    Contest.Outcome outcome = Contest.Outcome.of(steps);
    Runnable flat = () -> kernels.mandelbrot(launch, steps, -2, -1.5f, pixel, most);
    contest.kernel(
        "Mandelbrot",
        outcome,
        flat,
        () -> kernels.mandelbrotUnchecked(launch, steps, -2, -1.5f, pixel, most),
        Baselines.NAME,
        Baselines.kernel("mandelbrot", stream, launch, steps, SIDE, SIDE, -2f, -1.5f, pixel, most));
    contest.pair(
        Results.Group.ABSTRACTIONS,
        "Mandelbrot by a record and lambdas",
        outcome,
        () -> others.mandelbrot(launch, steps, -2, -1.5f, pixel, most),
        "flat",
        flat);
  }
}
