package dev.warpbean.benchmarks;

import dev.warpbean.benchmarks.Results.Label;
import dev.warpbean.runtime.Stream;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;

/**
 * A kernel that has a twin. A method {@code static Case saxpyCase(Inputs)} makes one: it stands
 * beside the kernels {@code saxpy} and {@code saxpyUnchecked}, and the twin is {@code saxpy} in the
 * set's {@code .cu} file. A {@code saxpyInAnyBlock} or {@code saxpyInDeclaredBlock} is measured
 * against {@code saxpy}.
 */
record Kernel(KernelSet set, Method recipe) {
  /**
   * Ends the name of the class whose kernels call these as compiled code. The GPU bundle has it.
   */
  static final String FROM_JAR = "FromJar";

  String name() {
    return recipe.getName().replaceFirst("Case$", "");
  }

  Case setUp(Inputs inputs) {
    return (Case) Reflection.call(recipe, null, inputs);
  }

  Optional<Runnable> entry(String suffix, Stream stream, Case given) {
    return Reflection.launch(recipe.getDeclaringClass().getName(), name() + suffix, stream, given);
  }

  void measure(Contest contest) {
    Stream stream = contest.stream;
    Case given = contest.setUp(this::setUp);
    Label label = new Label(name(), given.shape);
    Outcome outcome = given.outcome();
    Runnable checked = entry("", stream, given).orElseThrow();
    contest.kernel(
        set,
        label,
        outcome,
        checked,
        entry("Unchecked", stream, given).orElseThrow(),
        set.twin(name(), stream, given.launch, given.twinArguments()));
    entry("InAnyBlock", stream, given)
        .ifPresent(any -> contest.pair(Group.BLOCKS, label, outcome, any, "declared", checked));
    entry("InDeclaredBlock", stream, given)
        .ifPresent(fixed -> contest.pair(Group.BLOCKS, label, outcome, checked, "declared", fixed));
  }

  void measureFromJar(Contest contest) {
    Case given = contest.setUp(this::setUp);
    for (String suffix : List.of("", "Unchecked")) {
      contest.pair(
          set == KernelSet.TUNING ? Group.TUNING_FROM_JAR : Group.HELD_OUT_FROM_JAR,
          new Label(name() + suffix, given.shape),
          given.outcome(),
          Reflection.launch(
                  recipe.getDeclaringClass().getName() + FROM_JAR,
                  name() + suffix,
                  contest.stream,
                  given)
              .orElseThrow(),
          "from source",
          entry(suffix, contest.stream, given).orElseThrow());
    }
  }
}
