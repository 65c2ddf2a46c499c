package dev.warpbean.processor.internal.launcher;

import static java.util.Objects.requireNonNull;

import com.squareup.javapoet.ClassName;
import com.squareup.javapoet.CodeBlock;
import com.squareup.javapoet.MethodSpec;
import com.squareup.javapoet.NameAllocator;
import com.squareup.javapoet.TypeName;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Entry;
import dev.warpbean.processor.internal.model.Kernel;
import dev.warpbean.processor.internal.model.MapFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.lang.model.element.Modifier;

/** Writes a launcher's methods for one entry of a map or a reduction. */
final class PatternMethods {

  private final ClassName owner;
  private final NameAllocator fields;
  private final int index;
  private final Entry entry;
  private final Kernel.Parameter value;
  private final List<MethodSpec> methods = new ArrayList<>();

  /** If {@code nullIsValue}, it is an array whose null the runtime would take for a scalar. */
  private record Input(String name, TypeName type, boolean nullIsValue) {
    Input(String name, TypeName type) {
      this(name, type, false);
    }
  }

  PatternMethods(ClassName owner, NameAllocator fields, int index, Entry entry) {
    this.owner = owner;
    this.fields = fields;
    this.index = index;
    this.entry = entry;
    this.value =
        entry.map() != null ? entry.map().result() : requireNonNull(entry.reduction()).value();
  }

  /** The types that cross for it, and so need codecs. */
  List<Kernel.Parameter> crossing() {
    List<Kernel.Parameter> all = new ArrayList<>(List.of(value));
    all.addAll(entry.map() == null ? List.of() : entry.map().parameters());
    return all;
  }

  List<MethodSpec> all() {
    String name = entry.label().substring(entry.label().lastIndexOf('.') + 1);
    for (List<Input> inputs : overloads()) {
      switch (entry.role()) {
        case MAP -> bothForms(name, "map", "", inputs, "applies it to each element");
        case REDUCE -> reductions(name, inputs);
        case SCAN -> {
          bothForms(
              name + "InclusiveScan",
              "scan",
              "true",
              withIdentity(inputs),
              "gives each element combined with all before it");
          bothForms(
              name + "ExclusiveScan",
              "scan",
              "false",
              withIdentity(inputs),
              "gives for each element the total of all before it");
        }
        case GROUP_TABLES -> {
          List<Input> grouped = withIdentity(inputs);
          grouped.addAll(
              0,
              List.of(
                  new Input("groupCount", TypeName.INT),
                  new Input("groups", RuntimeNames.DEVICE_INTS)));
          bothForms(
              name + "ByGroup", "reduceByGroup", "", grouped, "gives the total of each group");
        }
        case REDUCE_COLUMNS, REDUCE_ROWS, GROUP_TOTALS, GROUP_SORT, KERNEL, TEAM, TILES -> {}
      }
    }
    return methods;
  }

  private void reductions(String name, List<Input> inputs) {
    TypeName total = TypeName.get(value.javaType());
    MethodSpec.Builder waiting =
        method(name, "Reduces all elements by $L, and waits for the total.").returns(total);
    methods.add(
        waiting
            .addStatement(
                "return ($T) this.support.reduce($L$L)",
                total,
                index,
                declare(waiting, withIdentity(inputs)))
            .build());
    MethodSpec.Builder into =
        method(name + "Into", "Queues the reduction of all elements by $L into an array of one.");
    String result = declareResult(into);
    methods.add(
        into.addStatement(
                "this.support.reduceInto($L, $L$L)",
                index,
                result,
                declare(into, withIdentity(inputs)))
            .build());
    List<Input> along = withIdentity(inputs);
    along.add(0, new Input("axis", TypeName.INT));
    bothForms(name + "Along", "reduceAlong", "", along, "reduces one dimension away");
  }

  private void bothForms(String name, String call, String flag, List<Input> inputs, String action) {
    TypeName array = RuntimeNames.deviceArray(value);
    String flags = flag.isEmpty() ? "" : ", " + flag;
    MethodSpec.Builder making =
        method(name, "Queues work with $L that " + action + ". The caller closes the new array.")
            .returns(array);
    methods.add(
        making
            .addStatement(
                "return ($T) this.support.$L($L, null$L$L)",
                array,
                call,
                index,
                flags,
                declare(making, inputs))
            .build());
    MethodSpec.Builder into =
        method(
            name + "Into",
            "Queues work with $L that "
                + action
                + ", into an array that may be one of the inputs.");
    String result = declareResult(into);
    methods.add(
        into.addStatement(
                "this.support.$L($L, $L$L$L)", call, index, result, flags, declare(into, inputs))
            .build());
  }

  private MethodSpec.Builder method(String name, String javadoc) {
    CodeBlock links = CodeBlock.of("{@link $T#$L}", owner, entry.method().getSimpleName());
    if (entry.map() != null && entry.reduction() != null) {
      links =
          CodeBlock.of(
              "{@link $T#$L} of $L", owner, entry.reduction().method().getSimpleName(), links);
    }
    return MethodSpec.methodBuilder(name)
        .addModifiers(Modifier.PUBLIC)
        .addJavadoc(javadoc + "\n", links);
  }

  private String declareResult(MethodSpec.Builder method) {
    String result = fields.clone().newName("result");
    method
        .addParameter(RuntimeNames.deviceArray(value), result)
        .addStatement(RuntimeNames.requireResult(result));
    return result;
  }

  /** Returns the parameters' names, each after a comma. */
  private String declare(MethodSpec.Builder method, List<Input> inputs) {
    NameAllocator names = fields.clone();
    method.parameters.forEach(parameter -> names.newName(parameter.name));
    StringBuilder arguments = new StringBuilder();
    for (Input input : inputs) {
      String name = names.newName(input.name);
      method.addParameter(input.type, name);
      if (input.nullIsValue) {
        method.addStatement(RuntimeNames.requireArgument(name, input.name, entry.label()));
      }
      arguments.append(", ").append(name);
    }
    return arguments.toString();
  }

  private List<Input> withIdentity(List<Input> inputs) {
    List<Input> all =
        new ArrayList<>(List.of(new Input("identity", TypeName.get(value.javaType()))));
    all.addAll(inputs);
    return all;
  }

  private static Input input(MapFunction map, Kernel.Parameter parameter, int choice, int scalars) {
    String name = parameter.name();
    if (parameter.type().isView()) {
      return new Input(name, RuntimeNames.deviceArray(parameter));
    } else if (!map.isElementwise(parameter) || (choice >= 0 && (scalars >> choice & 1) != 0)) {
      return new Input(name, TypeName.get(parameter.javaType()));
    }
    return choice < 0
        ? new Input(name, TypeName.OBJECT)
        : new Input(
            name, RuntimeNames.deviceArray(parameter), parameter.type() instanceof Type.Union);
  }

  /** Every way of giving the operands as arrays or as scalars. */
  private List<List<Input>> overloads() {
    MapFunction map = entry.map();
    if (map == null) {
      return List.of(List.of(new Input("values", RuntimeNames.deviceArray(value))));
    }
    List<Kernel.Parameter> choices =
        map.operands().stream().limit(MapFunction.MOST_TYPED_OPERANDS).toList();
    return IntStream.range(0, 1 << choices.size())
        .mapToObj(
            scalars ->
                map.parameters().stream()
                    .filter(parameter -> !map.indices().contains(parameter))
                    .map(parameter -> input(map, parameter, choices.indexOf(parameter), scalars))
                    .toList())
        .toList();
  }
}
