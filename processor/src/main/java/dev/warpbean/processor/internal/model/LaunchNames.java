package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;

/** The names of one launcher's methods. Only overloads, with other types, may share one. */
final class LaunchNames {
  private final Declarations declarations;
  private final Reporter reporter;
  private final Set<String> kernelNames = new HashSet<>();
  private final Map<String, String> kinds = new HashMap<>();
  private final Set<String> signatures = new HashSet<>();

  LaunchNames(Declarations declarations, Reporter reporter) {
    this.declarations = declarations;
    this.reporter = reporter;
  }

  /** False after an error, here and below. */
  boolean claim(Kernel kernel) {
    if (!kernelNames.add(kernel.name())) {
      reporter.error(
          Problem.NAME_CLASH,
          kernel.method(),
          "Two kernels of "
              + Declarations.ownerOf(kernel.method()).getSimpleName()
              + " are named "
              + kernel.name());
      return false;
    }
    String name = kernel.method().getSimpleName().toString();
    List<String> types =
        kernel.parameters().stream()
            .map(parameter -> parameter.type().isView() ? asArray(parameter) : asValue(parameter))
            .toList();
    return claim(
        "kernel",
        kernel.reduction() == null ? List.of(name) : withInto(name),
        kernel.team() + types.toString(),
        kernel.method());
  }

  boolean claim(MapFunction map) {
    List<String> names = new ArrayList<>(withInto(map.name()));
    map.reducedBy()
        .forEach(reduction -> names.addAll(reducing(map.fusedName(reduction), reduction)));
    List<String> types =
        map.parameters().stream()
            .filter(parameter -> !map.indices().contains(parameter))
            .map(
                parameter ->
                    map.operands().indexOf(parameter) >= MapFunction.MOST_TYPED_OPERANDS
                        ? "Object"
                        : map.isElementwise(parameter) || parameter.type().isView()
                            ? asArray(parameter)
                            : asValue(parameter))
            .toList();
    return claim("map", names, types.toString(), map.method());
  }

  boolean claim(ReduceFunction reduction) {
    String name = reduction.name();
    List<String> names = new ArrayList<>(reducing(name, reduction));
    names.addAll(withInto(name + "InclusiveScan", name + "ExclusiveScan"));
    return claim("reduction", names, asValue(reduction.value()), reduction.method());
  }

  private static List<String> reducing(String name, ReduceFunction reduction) {
    return reduction.grouped()
        ? withInto(name, name + "Along", name + "ByGroup")
        : withInto(name, name + "Along");
  }

  private boolean claim(String kind, List<String> names, String types, ExecutableElement method) {
    String declaration = kind + " " + names.get(0);
    for (String name : names) {
      String owner = kinds.computeIfAbsent(name, free -> declaration);
      if (!owner.equals(declaration) || !signatures.add(name + types)) {
        reporter.error(
            Problem.NAME_CLASH,
            method,
            owner.equals(declaration)
                ? "Two overloads of " + name + " take the same types of device arrays"
                : "The "
                    + declaration
                    + " and the "
                    + owner
                    + " both give the launcher a method "
                    + name);
        return false;
      }
    }
    return true;
  }

  private static List<String> withInto(String... names) {
    return Arrays.stream(names).flatMap(name -> List.of(name, name + "Into").stream()).toList();
  }

  private static String asArray(Kernel.Parameter parameter) {
    return parameter.plainType() instanceof Type.Primitive primitive ? primitive + "s" : "records";
  }

  private String asValue(Kernel.Parameter parameter) {
    return declarations.types.erasure(parameter.javaType()).toString();
  }
}
