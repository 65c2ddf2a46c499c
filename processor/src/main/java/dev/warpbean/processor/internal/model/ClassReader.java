package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.diagnostics.Reporter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/** Reads and checks the kernels, maps and reductions that a class declares. */
public final class ClassReader {
  private final Declarations declarations;
  private final Crossing crossing;
  private final Reporter reporter;

  public ClassReader(Declarations declarations, Reporter reporter) {
    this.declarations = declarations;
    this.crossing = new Crossing(declarations, reporter);
    this.reporter = reporter;
  }

  /** Whether a signature names a type that is not there yet: another processor may generate it. */
  public boolean isIncomplete(TypeElement type) {
    Set<Element> seen = new HashSet<>();
    return Annotated.LAUNCHED.stream()
        .flatMap(annotation -> methods(type, annotation).stream())
        .anyMatch(
            method ->
                (!Declarations.has(method, Modifier.STATIC)
                        && crossing.isMissing(type.asType(), seen))
                    || crossing.isMissing(method.getReturnType(), seen)
                    || method.getParameters().stream()
                        .anyMatch(parameter -> crossing.isMissing(parameter.asType(), seen)));
  }

  /** The valid ones; the others are reported. */
  public KernelClass read(TypeElement type) {
    LaunchNames names = new LaunchNames(declarations, reporter);
    List<ReduceFunction> reductions = new ArrayList<>();
    PatternReader patterns = new PatternReader(declarations, crossing, reporter, reductions);
    methods(type, Annotated.REDUCE)
        .forEach(
            method ->
                patterns.readReduction(method).filter(names::claim).ifPresent(reductions::add));
    List<MapFunction> maps = new ArrayList<>();
    methods(type, Annotated.MAP)
        .forEach(method -> patterns.readMap(method).filter(names::claim).ifPresent(maps::add));
    KernelReader reader = new KernelReader(declarations, crossing, patterns, reporter);
    List<Kernel> kernels = new ArrayList<>();
    for (ExecutableElement method : methods(type, Annotated.KERNEL, Annotated.TILES)) {
      int errors = reporter.errors();
      Kernel kernel = reader.read(method);
      if (reporter.errors() == errors && names.claim(kernel)) {
        kernels.add(kernel);
      }
    }
    List<Entry> entries = new ArrayList<>();
    kernels.forEach(kernel -> entries.add(Entry.of(kernel)));
    reductions.forEach(reduction -> entries.addAll(Entry.of(reduction)));
    maps.forEach(map -> entries.addAll(Entry.of(map)));
    return new KernelClass(
        type,
        declarations.binaryName(type),
        declarations.elements.getPackageOf(type).getQualifiedName().toString(),
        entries);
  }

  private static List<ExecutableElement> methods(TypeElement type, String... annotations) {
    return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
        .filter(
            method ->
                Stream.of(annotations).anyMatch(each -> Annotated.find(method, each).isPresent()))
        .toList();
  }

  /** The element, or the nearest one around it, that is private. */
  public static Optional<Element> privatePart(Element element) {
    for (Element part = element; part != null; part = part.getEnclosingElement()) {
      if (Declarations.has(part, Modifier.PRIVATE)) {
        return Optional.of(part);
      }
    }
    return Optional.empty();
  }
}
