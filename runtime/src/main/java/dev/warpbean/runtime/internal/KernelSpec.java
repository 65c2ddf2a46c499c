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
 */
public record KernelSpec(
    String name,
    String symbol,
    @Nullable Dim3 block,
    int sharedBytes,
    int dynamicElementBytes,
    boolean syncsGrid,
    boolean launchesChildren,
    boolean prints,
    boolean usesIntIndex,
    List<ParameterSpec> parameters) {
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
        block,
        entries.number("sharedBytes"),
        entries.number("dynamicElementBytes"),
        entries.flag("syncsGrid"),
        entries.flag("launchesChildren"),
        entries.flag("prints"),
        entries.flag("usesIntIndex"),
        parameters);
  }
}
