package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Reads and checks the kernels that a class declares. */
public final class KernelReader {
  /** CUDA's 4 KiB, less the runtime's own parameter. */
  private static final int MOST_PARAMETER_BYTES = 4048;

  private static final int MOST_ELEMENT_BYTES = 4096;

  private final Declarations declarations;
  private final TypeMapper mapper;
  private final Reporter reporter;

  public KernelReader(Declarations declarations, Reporter reporter) {
    this.declarations = declarations;
    this.mapper = new TypeMapper(declarations);
    this.reporter = reporter;
  }

  /** Whether a signature names a type that is not there yet: another processor may generate it. */
  public boolean isIncomplete(TypeElement type) {
    Set<Element> seen = new HashSet<>();
    return kernelMethods(type).stream()
        .anyMatch(
            method ->
                (!Declarations.has(method, Modifier.STATIC) && isMissing(type.asType(), seen))
                    || method.getParameters().stream()
                        .anyMatch(parameter -> isMissing(parameter.asType(), seen)));
  }

  /** The valid kernels; the others are reported. */
  public KernelClass read(TypeElement type) {
    List<Kernel> kernels = new ArrayList<>();
    Set<String> names = new HashSet<>();
    Set<String> launchMethods = new HashSet<>();
    for (ExecutableElement method : kernelMethods(type)) {
      int errors = reporter.errors();
      Kernel kernel = read(type, method);
      if (reporter.errors() > errors) {
        continue;
      }
      if (!names.add(kernel.name())) {
        reporter.error(
            Problem.NAME_CLASH,
            method,
            "Two kernels of " + type.getSimpleName() + " are named " + kernel.name());
      } else if (!launchMethods.add(erasedLaunchMethod(kernel))) {
        reporter.error(
            Problem.NAME_CLASH,
            method,
            "Two overloads of " + method.getSimpleName() + " take the same types of device arrays");
      } else {
        kernels.add(kernel);
      }
    }
    return new KernelClass(
        type,
        declarations.binaryName(type),
        declarations.elements.getPackageOf(type).getQualifiedName().toString(),
        kernels);
  }

  private static List<ExecutableElement> kernelMethods(TypeElement type) {
    return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
        .filter(method -> Annotated.find(method, Annotated.KERNEL).isPresent())
        .toList();
  }

  private Kernel read(TypeElement owner, ExecutableElement method) {
    Annotated options = Annotated.find(method, Annotated.KERNEL).orElseThrow();
    boolean instance = !Declarations.has(method, Modifier.STATIC);
    privatePart(method)
        .ifPresent(
            hidden -> reporter.error(Problem.PRIVATE_KERNEL, method, hidden.getSimpleName()));
    if (method.getReturnType().getKind() != TypeKind.VOID) {
      reporter.error(Problem.KERNEL_RESULT, method, method.getReturnType());
    }
    String name = options.text("name");
    if (!name.isEmpty() && !CppWords.canNameKernel(name)) {
      reporter.error(Problem.BAD_NAME, method, name);
    }
    List<Kernel.Parameter> parameters = new ArrayList<>();
    Kernel.Receiver receiver = Kernel.Receiver.NONE;
    if (instance && owner.getKind() != ElementKind.RECORD) {
      reporter.error(Problem.KERNEL_RECEIVER, method);
    } else if (!method.getTypeParameters().isEmpty()
        || (instance && !owner.getTypeParameters().isEmpty())) {
      reporter.error(Problem.GENERIC_KERNEL, method);
    } else {
      if (instance && privatePart(owner).isEmpty()) {
        receiver = addReceiver(owner, method, parameters);
      }
      method
          .getParameters()
          .forEach(
              parameter ->
                  add(
                      parameter.getSimpleName().toString(),
                      parameter.asType(),
                      parameter,
                      parameters));
    }
    long bytes =
        Layout.ofSequence(parameters.stream().map(Kernel.Parameter::type).toList()).bytes();
    if (bytes > MOST_PARAMETER_BYTES) {
      reporter.error(
          Problem.PARAMETERS_TOO_LARGE,
          method,
          "The kernel's parameters take",
          bytes,
          MOST_PARAMETER_BYTES);
    }
    return new Kernel(
        method,
        declarations.ref(method),
        name.isEmpty() ? method.getSimpleName().toString() : name,
        !name.isEmpty(),
        block(options.list("block", Integer.class), method),
        options.mode(),
        receiver,
        receiver == Kernel.Receiver.NONE
            ? null
            : declarations.ref(declarations.canonicalConstructor(owner)),
        parameters);
  }

  private Kernel.Receiver addReceiver(
      TypeElement record, Element kernel, List<Kernel.Parameter> parameters) {
    if (mapper.map(record.asType()).filter(Type::isPlain).isPresent()) {
      add("self", record.asType(), kernel, parameters);
      return Kernel.Receiver.BY_VALUE;
    }
    record
        .getRecordComponents()
        .forEach(
            component ->
                add(component.getSimpleName().toString(), component.asType(), kernel, parameters));
    return Kernel.Receiver.BY_COMPONENTS;
  }

  private void add(
      String name, TypeMirror javaType, Element at, List<Kernel.Parameter> parameters) {
    Optional<Kernel.Parameter> mapped =
        mapper
            .map(javaType)
            .map(type -> new Kernel.Parameter(name, javaType, type))
            .filter(KernelReader::canCross);
    if (mapped.isEmpty() || !isFullyNamed(javaType)) {
      reporter.error(Problem.PARAMETER_TYPE, at, javaType, name);
      return;
    }
    Kernel.Parameter parameter = mapped.get();
    Optional<Element> hidden =
        hiddenPart(parameter.plainJavaType(), declarations.elements.getPackageOf(at));
    long bytes = Layout.of(parameter.plainType()).bytes();
    if (hidden.isPresent()) {
      reporter.error(Problem.PRIVATE_KERNEL, at, hidden.get().getSimpleName());
    } else if (bytes > MOST_ELEMENT_BYTES) {
      reporter.error(
          Problem.PARAMETERS_TOO_LARGE,
          at,
          "One " + parameter.plainType().label() + " takes",
          bytes,
          MOST_ELEMENT_BYTES);
    } else {
      parameters.add(parameter);
    }
  }

  /** A box is only a type argument here: {@code Float[]} has no device array to match it. */
  private static boolean canCross(Kernel.Parameter parameter) {
    return parameter.plainType().isPlain()
        && (parameter.type() instanceof Type.Span
            || !(parameter.plainType() instanceof Type.Primitive)
            || parameter.plainJavaType().getKind().isPrimitive());
  }

  /** Codecs call constructors, which take no wildcards. */
  private boolean isFullyNamed(TypeMirror type) {
    return type.getKind() != TypeKind.WILDCARD && inner(type).stream().allMatch(this::isFullyNamed);
  }

  private Optional<Element> hiddenPart(TypeMirror type, PackageElement launcherPackage) {
    for (Element part = type instanceof DeclaredType declared ? declared.asElement() : null;
        part instanceof TypeElement;
        part = part.getEnclosingElement()) {
      if (Declarations.has(part, Modifier.PRIVATE)
          || (!Declarations.has(part, Modifier.PUBLIC)
              && !declarations.elements.getPackageOf(part).equals(launcherPackage))) {
        return Optional.of(part);
      }
    }
    return inner(type).stream()
        .flatMap(each -> hiddenPart(each, launcherPackage).stream())
        .findFirst();
  }

  private boolean isMissing(TypeMirror type, Set<Element> seen) {
    if (type.getKind() == TypeKind.ERROR) {
      return true;
    }
    List<? extends TypeMirror> parts =
        type instanceof DeclaredType declared && !seen.add(declared.asElement())
            ? declared.getTypeArguments()
            : inner(type);
    return parts.stream().anyMatch(part -> isMissing(part, seen));
  }

  private List<TypeMirror> inner(TypeMirror type) {
    List<TypeMirror> inner = new ArrayList<>();
    if (type instanceof ArrayType array) {
      inner.add(array.getComponentType());
    } else if (type instanceof DeclaredType declared) {
      inner.addAll(declared.getTypeArguments());
      inner.addAll(declarations.componentTypes(declared));
    }
    return inner;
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

  private List<Integer> block(List<Integer> given, Element method) {
    if (given.isEmpty()) {
      return given;
    }
    List<Integer> sizes =
        IntStream.range(0, 3).mapToObj(axis -> axis < given.size() ? given.get(axis) : 1).toList();
    if (given.size() > 3
        || Collections.min(sizes) < 1
        || sizes.get(2) > 64
        || (double) sizes.get(0) * sizes.get(1) * sizes.get(2) > 1024) {
      reporter.error(Problem.BAD_BLOCK, method, given);
    }
    return sizes;
  }

  /** Equal for two kernels whose launch methods on device arrays would clash. */
  private String erasedLaunchMethod(Kernel kernel) {
    StringJoiner text = new StringJoiner(",", kernel.method().getSimpleName() + "(", ")");
    for (Kernel.Parameter parameter : kernel.parameters()) {
      if (parameter.type().isView()) {
        text.add(
            parameter.plainType() instanceof Type.Primitive primitive
                ? primitive + "s"
                : "records");
      } else {
        text.add(declarations.types.erasure(parameter.javaType()).toString());
      }
    }
    return text.toString();
  }
}
