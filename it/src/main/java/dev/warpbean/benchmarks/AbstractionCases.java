package dev.warpbean.benchmarks;

import dev.warpbean.benchmarks.Results.Label;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Stream;
import java.util.function.Function;

/** Sets kernels with records, generics and lambdas against flat ones; see {@link Abstractions}. */
final class AbstractionCases {
  private AbstractionCases() {}

  static void run(Contest contest) {
    Stream stream = contest.stream;
    byLambdas(
        contest,
        "sum by a generic fold of lambdas",
        MemoryBound.class,
        "sum",
        MemoryBound::sumCase);
    byLambdas(
        contest,
        "Mandelbrot by a record and lambdas",
        ComputeBound.class,
        "mandelbrot",
        ComputeBound::mandelbrotCase);
    Case nbody = contest.setUp(ComputeBound::nbodyCase);
    DeviceFloats bodies = asFloats(contest, nbody.arrays().get(0), 4);
    DeviceFloats pulls = asFloats(contest, nbody.arrays().get(1), 3);
    AbstractionsKernels flat = AbstractionsKernels.on(stream);
    compare(
        contest,
        "n-body on nested records",
        nbody,
        launch(ComputeBound.class, "nbody", stream, nbody),
        () -> flat.flatNbody(nbody.launch, bodies, pulls));
  }

  private static void byLambdas(
      Contest contest, String name, Class<?> flat, String kernel, Function<Inputs, Case> recipe) {
    Case given = contest.setUp(recipe);
    compare(
        contest,
        name,
        given,
        launch(Abstractions.class, kernel, contest.stream, given),
        launch(flat, kernel, contest.stream, given));
  }

  private static void compare(
      Contest contest, String name, Case given, Runnable abstracted, Runnable flat) {
    contest.pair(
        Group.ABSTRACTIONS,
        new Label(name, given.shape),
        given.outcome(),
        abstracted,
        "flat",
        flat);
  }

  private static Runnable launch(Class<?> owner, String kernel, Stream stream, Case given) {
    return Reflection.launch(owner.getName(), kernel, stream, given).orElseThrow();
  }

  /** On the records' own memory, so that both contenders have the same data. */
  private static DeviceFloats asFloats(Contest contest, DeviceArray<?> records, int components) {
    Stream stream = contest.stream;
    return contest.keep(
        stream.device().at(records.address(stream)).floats(components * records.length()));
  }
}
