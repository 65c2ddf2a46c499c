package dev.warpbean.runtime.internal;

import dev.warpbean.runtime.Dim3;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kernel's entry in the manifest.
 *
 * @param block the declared block, if any
 * @param dynamicElementBytes the element size of its launch-sized shared array; 0 if it has none
 * @param tile the elements that a pattern's block takes; for a strided reduction, that a thread
 *     takes
 * @param reducer the first kernel of the reduction that takes this one's partial results; or -1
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
    List<ParameterSpec> parameters) {
  /** What the kernel is. docs/architecture.md lists the parameters of each. */
  public enum Role {
    KERNEL,
    TEAM,
    MAP,
    REDUCE,
    REDUCE_STRIDED,
    SCAN,
    HAND_WRITTEN
  }

  static KernelSpec read(Entries entries) {
    List<ParameterSpec> parameters = new ArrayList<>();
    for (Entries parameter : entries.list("parameter")) {
      parameters.add(ParameterSpec.read(parameter));
    }
    Dim3 block =
        entries.has("block.x")
            ? new Dim3(
                entries.number("block.x"), entries.number("block.y"), entries.number("block.z"))
            : null;
    return new KernelSpec(
        entries.text("name"),
        entries.text("symbol"),
        entries.has("role") ? entries.parsed("role", Role::valueOf) : Role.KERNEL,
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
        parameters);
  }
}
