package dev.warpbean.processor.internal.emit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.bytecode.Substitutes;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.model.Entry;
import dev.warpbean.processor.internal.model.KernelClass;
import dev.warpbean.processor.internal.model.ReduceFunction;
import dev.warpbean.processor.internal.passes.Needs;
import dev.warpbean.processor.internal.passes.Passes;
import dev.warpbean.processor.internal.ranges.Ranges;
import dev.warpbean.processor.internal.storage.ArrayFlow;
import dev.warpbean.processor.internal.storage.ArraySizes;
import dev.warpbean.processor.internal.tiles.TilePlan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes the manifest of one kernel class. See docs/formats.md for the keys. */
public final class ManifestWriter {
  private static final int FORMAT = 2;

  private final Properties entries = new Properties();

  private ManifestWriter() {}

  /** {@code libraries} has the checksum of each compiled class that the kernels depend on. */
  public static byte[] write(
      KernelClass kernelClass,
      Passes.Result code,
      CudaWriter.Output cuda,
      Map<String, Long> libraries,
      String buildTool) {
    ManifestWriter manifest = new ManifestWriter();
    manifest.put("format", FORMAT);
    manifest.put("class", kernelClass.binaryName());
    manifest.put("launcher", kernelClass.qualifiedLauncherName());
    manifest.put("buildTool", buildTool);
    manifest.put("signature", kernelClass.signature());
    manifest.put(
        "source", KernelClass.hash(cuda.source() + String.join("", cuda.headers().values())));
    manifest.put("deviceLink", !code.program().children().isEmpty());
    manifest.put("kernel.count", kernelClass.entries().size());
    Set<MethodRef> recursive = code.program().recursive();
    for (int i = 0; i < kernelClass.entries().size(); i++) {
      ReduceFunction reduction = kernelClass.entries().get(i).reduction();
      if (reduction != null) {
        manifest.put("kernel." + i + ".reducer", kernelClass.indexOf(reduction));
      }
      MethodRef entry = code.program().kernels().get(i);
      manifest.put("kernel." + i + ".symbol", requireNonNull(cuda.symbols().get(entry)));
      Ranges.Usual usual = code.usual().get(entry);
      if (usual != null) {
        String key = "kernel." + i + ".usual.";
        manifest.put(
            key + "symbol",
            requireNonNull(cuda.symbols().get(code.program().usualVersions().get(entry))));
        manifest.put(key + "condition", usual.condition());
        manifest.put(
            key + "unaliased",
            usual.unaliased().stream().map(String::valueOf).collect(Collectors.joining(" ")));
      }
      manifest.kernel(
          "kernel." + i + ".",
          kernelClass.entries().get(i),
          requireNonNull(code.needs().get(entry)),
          requireNonNull(code.accesses().get(entry)));
      manifest.limits("kernel." + i + ".", entry, code, recursive);
      TilePlan tiles = code.tiles().get(entry);
      if (tiles != null) {
        String key = "kernel." + i + ".tiles.";
        manifest.put(key + "threads", tiles.threads());
        manifest.put(key + "leastSharedBytes", tiles.leastSharedBytes());
        manifest.put(key + "sharedBytes", tiles.sharedBytes());
      }
    }
    cuda.manifestEntries().forEach(manifest::put);
    libraries.forEach((className, checksum) -> manifest.put("library." + className, checksum));
    return manifest.bytes();
  }

  private void kernel(String prefix, Entry kernel, Needs needs, ArrayFlow.Access access) {
    put(prefix + "role", kernel.role());
    put(prefix + "tile", kernel.tile());
    put(prefix + "usesLanes", needs.usesLanes());
    put(prefix + "name", kernel.label());
    for (int axis = 0; axis < kernel.block().size(); axis++) {
      put(prefix + "block." + "xyz".charAt(axis), kernel.block().get(axis));
    }
    put(prefix + "sharedBytes", needs.sharedBytes());
    put(prefix + "dynamicElementBytes", needs.dynamicElementBytes());
    put(prefix + "syncsGrid", needs.syncsGrid());
    put(prefix + "launchesChildren", needs.launchesChildren());
    put(prefix + "prints", needs.prints());
    put(prefix + "usesIntIndex", needs.usesIntIndex());
    put(prefix + "parameter.count", kernel.slots().size());
    int cudaParameter = 0;
    for (int i = 0; i < kernel.slots().size(); i++) {
      Entry.Slot parameter = kernel.slots().get(i);
      String key = prefix + "parameter." + i + ".";
      put(key + "name", parameter.name());
      put(key + "kind", parameter.kind());
      put(key + "layout", Layout.describe(parameter.plainType()));
      put(key + "rank", parameter.rank());
      put(key + "read", !parameter.type().isView() || access.read().contains(cudaParameter));
      put(
          key + "written",
          parameter.filled()
              || (parameter.type().isView() && access.written().contains(cudaParameter)));
      if (parameter.type().isView() && access.optional().contains(cudaParameter)) {
        put(key + "optional", true);
      }
      if (parameter.type().isView() && access.updated().contains(cudaParameter)) {
        put(key + "inPlace", true);
      }
      cudaParameter += parameter.cudaParameters();
    }
  }

  /** What the runtime needs to size the stack, and the JVM backend to fail where a GPU would. */
  private void limits(
      String prefix, MethodRef entry, Passes.Result code, Set<MethodRef> recursive) {
    int callDepth = requireNonNull(code.needs().get(entry)).callDepth();
    if (callDepth == 0 && code.bounds().isEmpty()) {
      return;
    }
    Set<MethodRef> reached = code.program().reachedFrom(entry, true);
    if (callDepth > 0) {
      put(prefix + "callDepth", callDepth);
      List<MethodRef> methods =
          reached.stream()
              .filter(ref -> recursive.contains(ref) && !ref.isLambda())
              // The JVM backend cannot copy the JDK's methods.
              .filter(ref -> !ClassPath.isJdk(ref.owner()) && !Substitutes.isOne(ref.owner()))
              .map(ref -> ref.original().asOrdinaryCall())
              .distinct()
              .toList();
      put(prefix + "recursive.count", methods.size());
      for (int i = 0; i < methods.size(); i++) {
        method(prefix + "recursive." + i + ".", methods.get(i));
      }
    }
    Set<MethodRef> originals =
        reached.stream().map(MethodRef::original).collect(Collectors.toSet());
    List<ArraySizes.Bound> bounds =
        code.bounds().stream().filter(bound -> originals.contains(bound.method())).toList();
    put(prefix + "bounded.count", bounds.size());
    for (int i = 0; i < bounds.size(); i++) {
      String key = prefix + "bounded." + i + ".";
      method(key, bounds.get(i).method().asOrdinaryCall());
      put(key + "line", bounds.get(i).line());
      put(key + "most", bounds.get(i).most());
    }
  }

  private void method(String key, MethodRef method) {
    put(key + "class", method.owner());
    put(key + "method", method.name());
    put(key + "descriptor", method.isLambda() ? "" : method.descriptor());
  }

  private void put(String key, Object value) {
    entries.setProperty(key, value.toString());
  }

  /** Sorted, and without the date that {@code store} adds. */
  private byte[] bytes() {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try {
      entries.store(stored, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return stored
        .toString(UTF_8)
        .lines()
        .filter(line -> !line.startsWith("#"))
        .sorted()
        .collect(Collectors.joining("\n", "", "\n"))
        .getBytes(UTF_8);
  }
}
