package dev.warpbean.runtime.internal.manifest;

import static dev.warpbean.runtime.internal.manifest.PatternParameter.BITS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.GROUPS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.GROUP_COUNT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.IDENTITY;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.INCLUSIVE;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.INNER;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.LAST;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.LENGTH;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.OUTER;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.PRESENT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RESULT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RUN;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.SHARE;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.SHIFT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.SORTED;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.STARTS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.STEP;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.TOTALS;

import dev.warpbean.runtime.Dim3;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One kernel's entry in the manifest.
 *
 * @param block the declared block, if any
 * @param dynamicElementBytes the element size of its launch-sized shared array; 0 if it has none
 * @param tile the elements that a pattern's block takes at once; for a reduction of columns, the
 *     most that a thread takes
 * @param reducer the first kernel of the reduction that takes this one's partial results; or -1
 * @param tiles only for a tile kernel
 */
public record KernelSpec(
    String name,
    String symbol,
    Role role,
    @Nullable Dim3 block,
    int sharedBytes,
    int dynamicElementBytes,
    boolean syncsGrid,
    boolean launchesChildren,
    boolean prints,
    boolean usesIntIndex,
    boolean usesLanes,
    int tile,
    int reducer,
    ThreadLimits limits,
    @Nullable TileBlock tiles,
    List<ParameterSpec> parameters) {
  /** What the kernel is, and which parameters it has before those of the user's method. */
  public enum Role {
    KERNEL,
    TEAM,
    TILES,
    MAP(RESULT),
    REDUCE(RESULT, IDENTITY, LENGTH, INNER, LAST),
    /** What format 1 has in place of the next two. */
    REDUCE_STRIDED(RESULT, IDENTITY, LENGTH, INNER, LAST),
    REDUCE_COLUMNS(RESULT, IDENTITY, LENGTH, INNER, LAST, RUN, SHARE),
    REDUCE_ROWS(RESULT, IDENTITY, LENGTH, INNER, LAST, OUTER, RUN, SHARE),
    SCAN(RESULT, IDENTITY, INCLUSIVE, TOTALS),
    GROUP_TABLES(RESULT, PRESENT, GROUPS, GROUP_COUNT, STARTS, RUN),
    GROUP_TOTALS(RESULT, IDENTITY, PRESENT, STARTS, LENGTH, RUN),
    GROUP_SORT(RESULT, SORTED, GROUPS, GROUP_COUNT, TOTALS, STEP, SHIFT, BITS),
    HAND_WRITTEN;

    @SuppressWarnings(
        "ImmutableEnumChecker") // Never changed, and quicker to interpret than a list.
    private final PatternParameter[] leading;

    Role(PatternParameter... leading) {
      this.leading = leading;
    }

    public int indexOf(PatternParameter parameter) {
      for (int i = 0; i < leading.length; i++) {
        if (leading[i] == parameter) {
          return i;
        }
      }
      throw new IllegalArgumentException(this + " has no " + parameter + ".");
    }

    /** How far its kernel comes after the first of its reduction, in a manifest. */
    public int placeInReduction() {
      return switch (this) {
        case REDUCE_COLUMNS, REDUCE_STRIDED -> 1;
        case REDUCE_ROWS -> 2;
        case SCAN -> 3;
        case GROUP_TABLES -> 4;
        case GROUP_TOTALS -> 5;
        case GROUP_SORT -> 6;
        case KERNEL, TEAM, TILES, MAP, REDUCE, HAND_WRITTEN -> 0;
      };
    }

    /** Whether the launch says how many elements go into a result. Otherwise the tile does. */
    public boolean takesRun() {
      return this == REDUCE_COLUMNS || this == REDUCE_ROWS;
    }

    public int firstInput() {
      return leading.length;
    }

    private boolean agreesWith(List<ParameterSpec> parameters) {
      for (int i = 0; i < leading.length; i++) {
        if (i == parameters.size()
            || !parameters.get(i).name().equalsIgnoreCase(leading[i].name())) {
          return false;
        }
      }
      return true;
    }
  }

  /** Of a pattern's block. */
  public int threads() {
    return Objects.requireNonNull(block).x();
  }

  public ParameterSpec parameter(PatternParameter parameter) {
    return parameters.get(role.indexOf(parameter));
  }

  /** The parameters that the caller gives. */
  public List<ParameterSpec> inputs() {
    return parameters.subList(role.firstInput(), parameters.size());
  }

  static KernelSpec read(Entries entries) {
    List<ParameterSpec> parameters = new ArrayList<>();
    for (Entries parameter : entries.list("parameter")) {
      parameters.add(ParameterSpec.read(parameter));
    }
    Role role = entries.has("role") ? entries.parsed("role", Role::valueOf) : Role.KERNEL;
    if (!role.agreesWith(parameters)) {
      throw entries.damage().get();
    }
    Dim3 block =
        entries.has("block.x")
            ? new Dim3(
                entries.number("block.x"), entries.number("block.y"), entries.number("block.z"))
            : null;
    return new KernelSpec(
        entries.text("name"),
        entries.text("symbol"),
        role,
        block,
        entries.number("sharedBytes"),
        entries.number("dynamicElementBytes"),
        entries.flag("syncsGrid"),
        entries.flag("launchesChildren"),
        entries.flag("prints"),
        entries.flag("usesIntIndex"),
        entries.flag("usesLanes"),
        entries.has("tile") ? entries.number("tile") : 0,
        entries.has("reducer") ? entries.number("reducer") : -1,
        ThreadLimits.read(entries),
        role == Role.TILES ? TileBlock.read(entries) : null,
        parameters);
  }

  /** Whether this kernel, number {@code index} of its class, belongs to a reduction itself. */
  public boolean reducesWithoutMap(int index) {
    return reducer == index - role.placeInReduction();
  }
}
