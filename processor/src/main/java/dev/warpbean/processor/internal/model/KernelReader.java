package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.ir.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Reads and checks one {@code @GpuKernel} or {@code @GpuTiles} method. */
final class KernelReader {
  static final String TEAM = "dev.warpbean.device.Team";

  private final Declarations declarations;
  private final Crossing crossing;
  private final PatternReader patterns;
  private final Reporter reporter;

  KernelReader(
      Declarations declarations, Crossing crossing, PatternReader patterns, Reporter reporter) {
    this.declarations = declarations;
    this.crossing = crossing;
    this.patterns = patterns;
    this.reporter = reporter;
  }

  /** The result means nothing if an error was reported. */
  Kernel read(ExecutableElement method) {
    TypeElement owner = Declarations.ownerOf(method);
    Annotated options = Annotated.kernel(method).orElseThrow();
    boolean tiles = Annotated.find(method, Annotated.TILES).isPresent();
    if (tiles && Annotated.find(method, Annotated.KERNEL).isPresent()) {
      reporter.error(
          Problem.NOT_IN_TILES,
          method,
          "@GpuKernel",
          "a tile kernel",
          "Keep one of the two annotations.");
    }
    boolean instance = !Declarations.has(method, Modifier.STATIC);
    List<? extends VariableElement> declared = method.getParameters();
    boolean team =
        !tiles
            && !declared.isEmpty()
            && declarations.types.asElement(declared.get(0).asType()) instanceof TypeElement first
            && first.getQualifiedName().contentEquals(TEAM);
    ClassReader.privatePart(method)
        .ifPresent(
            hidden -> reporter.error(Problem.PRIVATE_KERNEL, method, hidden.getSimpleName()));
    ReduceFunction reduction = reduction(method, team, options.text("reducedBy"));
    String name = options.text("name");
    if (!name.isEmpty() && !CppWords.canNameKernel(name)) {
      reporter.error(Problem.BAD_NAME, method, name);
    }
    List<Argument> arguments = new ArrayList<>();
    if (instance && owner.getKind() != ElementKind.RECORD) {
      reporter.error(Problem.KERNEL_RECEIVER, method);
    } else if (!method.getTypeParameters().isEmpty()
        || (instance && !owner.getTypeParameters().isEmpty())) {
      reporter.error(Problem.GENERIC_KERNEL, method);
    } else {
      if (instance && ClassReader.privatePart(owner).isEmpty()) {
        crossing.readReceiver(owner, method).ifPresent(arguments::add);
      }
      declared.stream()
          .skip(team ? 1 : 0)
          .forEach(parameter -> crossing.readForKernel(parameter).ifPresent(arguments::add));
    }
    // On the JVM a tile kernel has one thread in each block.
    List<Integer> block =
        tiles ? List.of(1, 1, 1) : block(options.list("block", Integer.class), team, method);
    Kernel kernel =
        new Kernel(
            method,
            declarations.ref(method),
            name.isEmpty() ? method.getSimpleName().toString() : name,
            !name.isEmpty(),
            block,
            residentBlocks(options.get("blocksPerMultiprocessor", Integer.class, 0), block, method),
            options.mode(),
            instance,
            arguments,
            team ? Entry.Role.TEAM : tiles ? Entry.Role.TILES : Entry.Role.KERNEL,
            reduction);
    long bytes =
        Layout.ofSequence(Entry.of(kernel).slots().stream().map(Entry.Slot::type).toList()).bytes();
    if (bytes > Crossing.MOST_PARAMETER_BYTES) {
      reporter.error(
          Problem.PARAMETERS_TOO_LARGE,
          method,
          "The kernel's parameters take",
          bytes,
          Crossing.MOST_PARAMETER_BYTES);
    }
    return kernel;
  }

  private @Nullable ReduceFunction reduction(
      ExecutableElement method, boolean team, String reducedBy) {
    boolean returns = method.getReturnType().getKind() != TypeKind.VOID;
    if (returns && team && !reducedBy.isEmpty()) {
      return patterns.reductionFor(method, reducedBy).orElse(null);
    } else if (returns) {
      reporter.error(Problem.KERNEL_RESULT, method, method.getReturnType());
    } else if (!reducedBy.isEmpty()) {
      reporter.error(Problem.NO_REDUCTION, method, reducedBy, "void");
    }
    return null;
  }

  private int residentBlocks(int blocks, List<Integer> block, Element method) {
    double threads = block.stream().mapToDouble(size -> size).reduce(blocks, (a, b) -> a * b);
    if (blocks != 0 && (block.isEmpty() || blocks < 0 || blocks > 32 || threads > 2048)) {
      reporter.error(Problem.BAD_RESIDENT_BLOCKS, method, blocks);
    }
    return blocks;
  }

  private List<Integer> block(List<Integer> given, boolean team, Element method) {
    if (given.isEmpty()) {
      return given;
    }
    List<Integer> sizes =
        IntStream.range(0, 3).mapToObj(axis -> axis < given.size() ? given.get(axis) : 1).toList();
    if (team) {
      reporter.error(Problem.TEAM_BLOCK, method);
    } else if (given.size() > 3
        || Collections.min(sizes) < 1
        || sizes.get(2) > 64
        || (double) sizes.get(0) * sizes.get(1) * sizes.get(2) > 1024) {
      reporter.error(Problem.BAD_BLOCK, method, given);
    }
    return sizes;
  }
}
