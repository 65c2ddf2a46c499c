package dev.warpbean.processor.internal.model;

import static dev.warpbean.processor.internal.model.PatternParameter.BITS;
import static dev.warpbean.processor.internal.model.PatternParameter.GROUPS;
import static dev.warpbean.processor.internal.model.PatternParameter.GROUP_COUNT;
import static dev.warpbean.processor.internal.model.PatternParameter.IDENTITY;
import static dev.warpbean.processor.internal.model.PatternParameter.INCLUSIVE;
import static dev.warpbean.processor.internal.model.PatternParameter.INNER;
import static dev.warpbean.processor.internal.model.PatternParameter.LAST;
import static dev.warpbean.processor.internal.model.PatternParameter.LENGTH;
import static dev.warpbean.processor.internal.model.PatternParameter.OUTER;
import static dev.warpbean.processor.internal.model.PatternParameter.PRESENT;
import static dev.warpbean.processor.internal.model.PatternParameter.RESULT;
import static dev.warpbean.processor.internal.model.PatternParameter.RUN;
import static dev.warpbean.processor.internal.model.PatternParameter.SHARE;
import static dev.warpbean.processor.internal.model.PatternParameter.SHIFT;
import static dev.warpbean.processor.internal.model.PatternParameter.SORTED;
import static dev.warpbean.processor.internal.model.PatternParameter.STARTS;
import static dev.warpbean.processor.internal.model.PatternParameter.STEP;
import static dev.warpbean.processor.internal.model.PatternParameter.TOTALS;
import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import javax.lang.model.element.ExecutableElement;
import org.jspecify.annotations.Nullable;

/**
 * One {@code __global__} function: a kernel, or one of those that a pattern needs. It has the parts
 * that its role calls for.
 *
 * @param label as exceptions name it
 * @param slots its parameters, as the manifest lists them
 */
public record Entry(
    Role role,
    String label,
    List<Slot> slots,
    @Nullable Kernel kernel,
    @Nullable MapFunction map,
    @Nullable ReduceFunction reduction,
    @Nullable Tiling tiling) {

  /** Mirrors the runtime's {@code KernelSpec.Role}. */
  public enum Role {
    KERNEL,
    TEAM,
    TILES,
    MAP,
    REDUCE,
    REDUCE_COLUMNS,
    REDUCE_ROWS,
    SCAN,
    GROUP_TABLES,
    GROUP_TOTALS,
    GROUP_SORT;

    public boolean isPattern() {
      return this != KERNEL && this != TEAM && this != TILES;
    }

    /** Whether it is one of the further kernels of a reduction. */
    public boolean followsAnother() {
      return isPattern() && this != MAP && this != REDUCE;
    }

    /** The first parameters of its kernels, in the order that manifests have stored. */
    public List<PatternParameter> parameters() {
      return switch (this) {
        case KERNEL, TEAM, TILES -> List.of();
        case MAP -> List.of(RESULT);
        case REDUCE -> List.of(RESULT, IDENTITY, LENGTH, INNER, LAST);
        case REDUCE_COLUMNS -> List.of(RESULT, IDENTITY, LENGTH, INNER, LAST, RUN, SHARE);
        case REDUCE_ROWS -> List.of(RESULT, IDENTITY, LENGTH, INNER, LAST, OUTER, RUN, SHARE);
        case SCAN -> List.of(RESULT, IDENTITY, INCLUSIVE, TOTALS);
        case GROUP_TABLES -> List.of(RESULT, PRESENT, GROUPS, GROUP_COUNT, STARTS, RUN);
        case GROUP_TOTALS -> List.of(RESULT, IDENTITY, PRESENT, STARTS, LENGTH, RUN);
        case GROUP_SORT -> List.of(RESULT, SORTED, GROUPS, GROUP_COUNT, TOTALS, STEP, SHIFT, BITS);
      };
    }

    private List<Slot> slots(Type value, List<Slot> inputs) {
      List<Slot> slots = new ArrayList<>();
      parameters().forEach(parameter -> slots.add(parameter.slot(value)));
      slots.addAll(inputs);
      return slots;
    }
  }

  /** Mirrors the runtime's {@code ParameterSpec.Kind}. */
  public enum Kind {
    PRIMITIVE,
    RECORD,
    ARRAY,
    SPAN,
    OPERAND,
    INDEX
  }

  /** A parameter. If {@code filled}, Warpbean's own code writes it. */
  public record Slot(String name, Kind kind, Type type, boolean filled) {
    private static final int STRIDES_BYTES = 152;

    static Slot of(String name, Type type) {
      Kind kind =
          type instanceof Type.Span
              ? Kind.SPAN
              : type.isView()
                  ? Kind.ARRAY
                  : type instanceof Type.Primitive ? Kind.PRIMITIVE : Kind.RECORD;
      return new Slot(name, kind, type, false);
    }

    static Slot filled(String name, Type element) {
      return new Slot(name, Kind.SPAN, new Type.Span(element), true);
    }

    /** The type of the value, or of an array's elements. */
    public Type plainType() {
      return type.isView() ? type.parts().get(0) : type;
    }

    public int rank() {
      return type instanceof Type.Array array ? array.rank() : type.isView() ? 1 : 0;
    }

    /** An operand is a span, its strides and a scalar. */
    public int cudaParameters() {
      return kind == Kind.OPERAND ? 3 : kind == Kind.INDEX ? 0 : 1;
    }

    /** With the padding that it may need. */
    long mostBytes() {
      long own = Layout.roundUp(Layout.of(type).bytes(), Long.BYTES) + Long.BYTES;
      return kind == Kind.OPERAND ? own + STRIDES_BYTES + 2 * Long.BYTES : own;
    }
  }

  static Entry of(Kernel kernel) {
    List<Slot> slots = new ArrayList<>();
    kernel
        .parameters()
        .forEach(parameter -> slots.add(Slot.of(parameter.name(), parameter.type())));
    if (kernel.reduction() != null) {
      slots.add(Slot.filled("values", kernel.reduction().value().type()));
    }
    return new Entry(kernel.role(), kernel.label(), slots, kernel, null, kernel.reduction(), null);
  }

  /** The map, and then the kernels of each reduction that it is fused into. */
  static List<Entry> of(MapFunction map) {
    List<Type> arrays = new ArrayList<>(List.of(map.result().type()));
    map.operands().forEach(operand -> arrays.add(operand.type()));
    List<Slot> slots = Role.MAP.slots(map.result().type(), inputs(map));
    List<Entry> entries =
        new ArrayList<>(
            List.of(
                new Entry(
                    Role.MAP,
                    label(map.ref(), map.name()),
                    slots,
                    null,
                    map,
                    null,
                    Tiling.ofMap(arrays))));
    for (ReduceFunction reduction : map.reducedBy()) {
      BiFunction<Role, Tiling, Entry> fused =
          maker(map.fusedName(reduction), reduction, map, inputs(map));
      entries.addAll(reducing(fused, arrays));
      if (reduction.grouped()) {
        entries.add(fused.apply(Role.GROUP_TABLES, Tiling.ofTables(arrays)));
      }
    }
    return entries;
  }

  /** The kernels of the reduction, then the scan, and then those for groups. */
  static List<Entry> of(ReduceFunction reduction) {
    Type value = reduction.value().type();
    BiFunction<Role, Tiling, Entry> plain =
        maker(reduction.name(), reduction, null, List.of(Slot.of("values", new Type.Span(value))));
    List<Entry> entries = new ArrayList<>(reducing(plain, List.of(value)));
    entries.add(plain.apply(Role.SCAN, Tiling.ofScan(value)));
    if (reduction.grouped()) {
      entries.add(plain.apply(Role.GROUP_TABLES, Tiling.ofTables(List.of(value))));
      entries.add(plain.apply(Role.GROUP_TOTALS, Tiling.GROUP_TOTALS));
      entries.add(plain.apply(Role.GROUP_SORT, Tiling.GROUP_SORT));
    }
    return entries;
  }

  private static BiFunction<Role, Tiling, Entry> maker(
      String name, ReduceFunction reduction, @Nullable MapFunction map, List<Slot> inputs) {
    return (role, tiling) ->
        new Entry(
            role,
            label(reduction.ref(), name),
            role.slots(reduction.value().type(), inputs),
            null,
            map,
            reduction,
            tiling);
  }

  private static List<Entry> reducing(BiFunction<Role, Tiling, Entry> entry, List<Type> arrays) {
    return List.of(
        entry.apply(Role.REDUCE, Tiling.ofReduction(arrays)),
        entry.apply(Role.REDUCE_COLUMNS, Tiling.ofColumns(arrays)),
        entry.apply(Role.REDUCE_ROWS, Tiling.ofRows(arrays)));
  }

  private static List<Slot> inputs(MapFunction map) {
    return map.parameters().stream()
        .map(
            parameter ->
                !map.isElementwise(parameter)
                    ? Slot.of(parameter.name(), parameter.type())
                    : new Slot(
                        parameter.name(),
                        map.indices().contains(parameter) ? Kind.INDEX : Kind.OPERAND,
                        parameter.type(),
                        false))
        .toList();
  }

  private static String label(MethodRef method, String name) {
    return MethodRef.simpleName(method.owner()) + "." + name;
  }

  /** The method that the user would look at for it. */
  public ExecutableElement method() {
    return kernel != null
        ? kernel.method()
        : map != null ? map.method() : requireNonNull(reduction).method();
  }

  /** How many calls of recursive methods a thread can have in progress. */
  public int callDepth() {
    int own = Annotated.callDepth(method());
    return map != null && reduction != null
        ? Math.max(own, Annotated.callDepth(reduction.method()))
        : own;
  }

  /** The name that the user has given it in CUDA, if any. */
  public Optional<String> symbol() {
    return kernel != null && kernel.namedByUser() ? Optional.of(kernel.name()) : Optional.empty();
  }

  /** What its name in CUDA is otherwise made from. */
  public String symbolStem() {
    return label
        + switch (role) {
          case REDUCE_COLUMNS -> "_columns";
          case REDUCE_ROWS -> "_rows";
          case SCAN -> "_scan";
          case GROUP_TABLES -> "_group_tables";
          case GROUP_TOTALS -> "_group_totals";
          case GROUP_SORT -> "_group_sort";
          case KERNEL, TEAM, TILES, MAP, REDUCE -> "";
        };
  }

  /** The three sizes of its only block, or none. */
  public List<Integer> block() {
    return tiling != null ? List.of(tiling.block(), 1, 1) : requireNonNull(kernel).block();
  }

  /**
   * The elements that a block takes at once; or in a reduction of columns, the most that a thread
   * takes.
   */
  public int tile() {
    return tiling == null
        ? 0
        : tiling.vector() * tiling.rows() * (role == Role.REDUCE_COLUMNS ? 1 : tiling.block());
  }
}
