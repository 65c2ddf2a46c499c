package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Reads and checks the {@code @GpuMap} and {@code @GpuReduce} methods of one class. */
final class PatternReader {
  /** A block keeps 33 of them in shared memory, and each lane several in registers. */
  private static final int MOST_REDUCED_BYTES = 512;

  private final Declarations declarations;
  private final Crossing crossing;
  private final Reporter reporter;
  private final List<ReduceFunction> reductions;
  private final Map<Type, TypeMirror> sealedTypes = new HashMap<>();

  /** {@code reductions} are the class's valid ones, which the caller adds to. */
  PatternReader(
      Declarations declarations,
      Crossing crossing,
      Reporter reporter,
      List<ReduceFunction> reductions) {
    this.declarations = declarations;
    this.crossing = crossing;
    this.reporter = reporter;
    this.reductions = reductions;
  }

  /** Empty after an error. */
  Optional<ReduceFunction> readReduction(ExecutableElement method) {
    Annotated options = Annotated.find(method, Annotated.REDUCE).orElseThrow();
    if (!isCallable(method, "@GpuReduce", options)) {
      return Optional.empty();
    } else if (method.getParameters().size() != 2
        || !method.getParameters().stream()
            .allMatch(
                parameter ->
                    declarations.types.isSameType(parameter.asType(), method.getReturnType()))) {
      reporter.error(
          Problem.PATTERN_SIGNATURE,
          method,
          "@GpuReduce",
          "take two values of the type that it returns");
      return Optional.empty();
    }
    return crossing
        .readValue("identity", method.getReturnType(), method)
        .filter(value -> fitsReduction(value, method) && isDistinct(value, method))
        .map(
            value ->
                new ReduceFunction(
                    method,
                    declarations.ref(method),
                    name(method, options),
                    options.mode(),
                    value,
                    options.get("grouped", Boolean.class, false)));
  }

  /** Empty after an error. */
  Optional<MapFunction> readMap(ExecutableElement method) {
    Annotated options = Annotated.find(method, Annotated.MAP).orElseThrow();
    if (!isCallable(method, "@GpuMap", options)) {
      return Optional.empty();
    }
    int errors = reporter.errors();
    List<Argument> arguments = new ArrayList<>();
    Set<Kernel.Parameter> indices = new HashSet<>();
    for (VariableElement declared : method.getParameters()) {
      Optional<Argument> argument = crossing.readForMap(declared);
      argument.ifPresent(arguments::add);
      if (Annotated.find(declared, Annotated.INDEX).isPresent()) {
        argument.map(Argument::parameters).ifPresent(indices::addAll);
        if (declared.asType().getKind() != TypeKind.LONG) {
          reporter.error(
              Problem.PATTERN_SIGNATURE, declared, "@GpuMap", "take its @Index as a long");
        }
      }
    }
    Optional<Kernel.Parameter> result =
        crossing.readValue("result", method.getReturnType(), method);
    List<ReduceFunction> reducedBy =
        options.list("reducedBy", String.class).stream()
            .distinct()
            .flatMap(name -> reductionFor(method, name).stream())
            .toList();
    return result
        .filter(valid -> reporter.errors() == errors)
        .map(
            valid ->
                new MapFunction(
                    method,
                    declarations.ref(method),
                    name(method, options),
                    options.mode(),
                    arguments,
                    indices,
                    valid,
                    reducedBy))
        .filter(this::fitsParameters)
        .filter(
            map ->
                isDistinct(map.result(), method)
                    && map.parameters().stream().allMatch(each -> isDistinct(each, method)));
  }

  /** The reduction of that name for what {@code method} returns. Empty after an error. */
  Optional<ReduceFunction> reductionFor(ExecutableElement method, String name) {
    Optional<ReduceFunction> found =
        reductions.stream()
            .filter(
                reduction ->
                    reduction.name().equals(name)
                        && declarations.types.isSameType(
                            reduction.value().javaType(), method.getReturnType()))
            .findFirst();
    if (found.isEmpty()) {
      reporter.error(Problem.NO_REDUCTION, method, name, method.getReturnType());
    }
    return found;
  }

  private boolean isCallable(ExecutableElement method, String annotation, Annotated options) {
    Optional<Element> hidden = ClassReader.privatePart(method);
    if (hidden.isPresent()) {
      reporter.error(Problem.PRIVATE_KERNEL, method, hidden.get().getSimpleName());
      return false;
    }
    String broken =
        !Declarations.has(method, Modifier.STATIC)
            ? "be static"
            : !method.getTypeParameters().isEmpty()
                ? "have no type parameters"
                : !crossing.isValue(method.getReturnType())
                    ? "return a primitive, an enum, or a record, a class with final fields or a"
                        + " sealed type of these"
                    : !SourceVersion.isName(name(method, options))
                            || name(method, options).contains(".")
                        ? "have a name that a Java method can have"
                        : "";
    if (!broken.isEmpty()) {
      reporter.error(Problem.PATTERN_SIGNATURE, method, annotation, broken);
    }
    return broken.isEmpty();
  }

  private boolean fitsReduction(Kernel.Parameter value, Element method) {
    long bytes = Layout.of(value.type()).bytes();
    if (bytes > MOST_REDUCED_BYTES) {
      reporter.error(
          Problem.PARAMETERS_TOO_LARGE,
          method,
          "A value of this reduction takes",
          bytes,
          MOST_REDUCED_BYTES);
    }
    return bytes <= MOST_REDUCED_BYTES;
  }

  /** The runtime makes a pattern's arrays, and finds their Java type by its layout alone. */
  private boolean isDistinct(Kernel.Parameter parameter, Element method) {
    if (!(parameter.plainType() instanceof Type.Union union)) {
      return true;
    }
    TypeMirror own = declarations.types.erasure(parameter.plainJavaType());
    TypeMirror first = sealedTypes.computeIfAbsent(union, absent -> own);
    boolean same = declarations.types.isSameType(own, first);
    if (!same) {
      reporter.error(
          Problem.PATTERN_SIGNATURE,
          method,
          "@GpuMap or @GpuReduce",
          "use "
              + first
              + " as the others in its class do, and not "
              + own
              + ", which has the same classes");
    }
    return same;
  }

  private boolean fitsParameters(MapFunction map) {
    long bytes =
        Entry.of(map).stream()
            .mapToLong(entry -> entry.slots().stream().mapToLong(Entry.Slot::mostBytes).sum())
            .max()
            .orElseThrow();
    if (bytes > Crossing.MOST_PARAMETER_BYTES) {
      reporter.error(
          Problem.PARAMETERS_TOO_LARGE,
          map.method(),
          "The map's operands and their strides take",
          bytes,
          Crossing.MOST_PARAMETER_BYTES);
    }
    return bytes <= Crossing.MOST_PARAMETER_BYTES;
  }

  private static String name(ExecutableElement method, Annotated options) {
    return options.text("name").isEmpty()
        ? method.getSimpleName().toString()
        : options.text("name");
  }
}
