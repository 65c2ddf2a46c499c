package dev.warpbean.benchmarks;

import dev.warpbean.benchmarks.ObjectWorkloads.Circle;
import dev.warpbean.benchmarks.ObjectWorkloads.Edge;
import dev.warpbean.benchmarks.ObjectWorkloads.Shape;
import dev.warpbean.benchmarks.ObjectWorkloads.Square;
import dev.warpbean.benchmarks.Results.Label;
import dev.warpbean.runtime.CudaKernel;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Launch;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Sets {@link ObjectWorkloads} against flat Java and against CUDA C++. */
final class ObjectCases {
  private ObjectCases() {}

  static void run(Contest contest) {
    againstFlat(contest, "an immutable Vec3 class", "pulls", "flatPulls", ObjectCases::pulls);
    againstFlat(
        contest, "a mutable accumulator", "variances", "flatVariances", ObjectCases::variances);
    againstCuda(
        contest, "sealed dispatch, a warp at one shape", "distances", in -> distances(in, 0));
    againstCuda(
        contest, "sealed dispatch, each thread at another", "distances", in -> distances(in, 1));
    againstCuda(contest, "recursion: adaptive quadrature", "areas", ObjectCases::areas);
    againstCuda(contest, "recursion: sums of subtrees", "subtrees", ObjectCases::subtrees);
    againstCuda(contest, "recursion: Fibonacci", "fibonaccis", ObjectCases::fibonaccis);
  }

  private static void againstFlat(
      Contest contest, String name, String kernel, String flat, Function<Inputs, Case> recipe) {
    Case given = contest.setUp(recipe);
    contest.pair(
        Group.OBJECTS,
        new Label(name, given.shape),
        given.outcome(),
        launch(contest, kernel, given),
        "flat",
        launch(contest, flat, given));
  }

  private static void againstCuda(
      Contest contest, String name, String kernel, Function<Inputs, Case> recipe) {
    Case given = contest.setUp(recipe);
    CudaKernel twin = CudaKernel.of(ObjectCases.class, "benchmarks/objects.cu", kernel);
    contest.pair(
        Group.OBJECTS,
        new Label(name, given.shape),
        given.outcome(),
        launch(contest, kernel, given),
        "CUDA C++",
        () -> twin.launch(contest.stream, given.launch, given.twinArguments()));
  }

  private static Runnable launch(Contest contest, String kernel, Case given) {
    return Reflection.launch(ObjectWorkloads.class.getName(), kernel, contest.stream, given)
        .orElseThrow();
  }

  private static Case pulls(Inputs in) {
    int n = 1 << 16;
    DeviceFloats out = in.plain().floats(n);
    return new Case(n + " bodies", over(n), in.floats(-1, 1, 3L * n), out).writes(out);
  }

  private static Case variances(Inputs in) {
    int columns = 1 << 19;
    DeviceFloats out = in.plain().floats(columns);
    return new Case(
            "256 x " + columns + " floats", over(columns), in.floats(-1, 2, 256, columns), out)
        .writes(out);
  }

  private static Case distances(Inputs in, int stagger) {
    int n = 1 << 20;
    int count = 128;
    DeviceFloats out = in.plain().floats(n);
    return new Case(
            n + " points, " + count + " shapes of 3 kinds",
            over(n),
            in.records(
                ObjectWorkloadsKernels.SHAPE,
                Shape[]::new,
                (i, random) -> shape(random),
                count + 32),
            in.floats(0, 1, n),
            stagger,
            count,
            out)
        .twinAlsoTakes(n)
        .writes(out);
  }

  private static Shape shape(SplittableRandom random) {
    return switch (random.nextInt(3)) {
      case 0 -> new Circle(random.nextFloat(), random.nextFloat(), random.nextFloat());
      case 1 -> new Edge(random.nextFloat(), random.nextFloat());
      default -> new Square(random.nextFloat(), random.nextFloat(), random.nextFloat());
    };
  }

  private static Case areas(Inputs in) {
    int n = 1 << 19;
    DeviceFloats out = in.plain().floats(n);
    return new Case(n + " integrals, up to 10 levels", over(n), in.floats(0.05, 0.06, n), out)
        .twinAlsoTakes(n)
        .writes(out);
  }

  private static Case subtrees(Inputs in) {
    int n = 1 << 18;
    int nodes = n << 7;
    DeviceInts out = in.plain().ints(n);
    return new Case(n + " subtrees of 127 nodes", over(n), in.ints(0, 100, nodes), out)
        .twinAlsoTakes(nodes, n)
        .writes(out);
  }

  private static Case fibonaccis(Inputs in) {
    int n = 1 << 18;
    DeviceInts out = in.plain().ints(n);
    return new Case(n + " times the 14th", over(n), in.ints(14, 15, n), out)
        .twinAlsoTakes(n)
        .writes(out);
  }

  private static Launch over(int n) {
    return Launch.over(n).block(256);
  }
}
