package dev.warpbean.processor.internal.library;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.diagnostics.Route;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Gathers the functions that {@code @GpuFunction} exports, with all that they use. */
public final class Exporter {
  private final Library library;
  private final Declarations declarations;
  private final Predicate<String> hasSource;
  private final Reporter reporter;
  private final Map<String, Map<MethodRef, Function>> byOwner = new TreeMap<>();
  private final Set<MethodRef> visited = new HashSet<>();
  private final Set<String> usedTypes = new HashSet<>();

  public Exporter(
      Library library, Declarations declarations, Predicate<String> hasSource, Reporter reporter) {
    this.library = library;
    this.declarations = declarations;
    this.hasSource = hasSource;
    this.reporter = reporter;
  }

  /** The members that the annotation on {@code element} asks for. */
  public List<MethodRef> members(Element element) {
    if (element instanceof ExecutableElement method) {
      return hasDeviceCode(method) ? List.of(declarations.ref(method)) : List.of();
    }
    List<MethodRef> members = new ArrayList<>();
    for (Element member : element.getEnclosedElements()) {
      if (member instanceof ExecutableElement method
          && !Declarations.has(member, Modifier.PRIVATE)
          && hasDeviceCode(method)) {
        members.add(declarations.ref(method));
      } else if (member instanceof VariableElement field
          && member.getKind() == ElementKind.FIELD
          && !Declarations.has(member, Modifier.PRIVATE)
          && Declarations.has(member, Modifier.FINAL)
          && field.getConstantValue() == null
          && (Declarations.has(member, Modifier.STATIC) || element.getKind() == ElementKind.ENUM)) {
        members.add(declarations.fieldRef(field));
      }
    }
    return members;
  }

  /** Exports {@code ref}, and reports whatever in its reach cannot run on a GPU. */
  public void require(MethodRef ref, Route route) {
    Library.Lookup lookup = library.find(ref);
    if (lookup instanceof Library.Found found) {
      // What it inherits from a compiled class, its users find there.
      if (hasSource.test(ref.owner())
          && hasSource.test(found.function().ref().owner())
          && visited.add(ref)) {
        found.refusals().forEach(refusal -> reporter.error(refusal, route));
        Function function = forOtherModules(found.function(), route);
        byOwner.computeIfAbsent(ref.owner(), owner -> new LinkedHashMap<>()).put(ref, function);
        follow(function, route);
      }
    } else {
      report(lookup, ref, route.pos(), route.caller() == null ? route : route.caller(), reporter);
    }
  }

  /** Their launchers cannot read a field that this module keeps closed. */
  private Function forOtherModules(Function function, Route route) {
    MethodRef ref = function.ref();
    Optional<PackageElement> closed = closedPackage(function);
    if (closed.isEmpty()) {
      return function;
    } else if (library.find(initialiser(ref)) instanceof Library.Found found
        && canRun(initialiser(ref), new HashSet<>())) {
      reporter.note(
          Problem.FROM_INITIALISER,
          declarations.field(ref).orElseThrow(),
          ref.label(),
          closed.get().getQualifiedName());
      return found.function();
    }
    reporter.error(
        Problem.CLOSED_FIELD.at(function.pos(), ref.label(), closed.get().getQualifiedName()),
        route);
    return function;
  }

  /** Empty unless the function gives a field that other modules cannot read. */
  private Optional<PackageElement> closedPackage(Function function) {
    return Nodes.in(function.body()).applications().stream()
            .noneMatch(apply -> apply.op() instanceof Op.Static)
        ? Optional.empty()
        : declarations
            .field(function.ref())
            .flatMap(field -> new FieldReads(declarations).closedPackage(field, function.result()));
  }

  private static MethodRef initialiser(MethodRef field) {
    return new MethodRef(field.owner(), field.name(), MethodRef.INITIALISER);
  }

  /** Says why a function that must exist does not. */
  public static void report(
      Library.Lookup missing, MethodRef ref, Pos pos, Route route, Reporter reporter) {
    if (missing == Library.Absent.BROKEN) {
      reporter.leaveToJavac(route);
    } else if (missing instanceof Library.Unusable unusable) {
      reporter.error(unusable.at(pos), route);

    } else {
      reporter.error(Problem.NO_SOURCE.at(pos, ref.label()), route);
    }
  }

  /** Each class's functions, by its binary name. */
  public Map<String, Map<MethodRef, Function>> files() {
    return byOwner;
  }

  private boolean hasDeviceCode(ExecutableElement method) {
    ElementKind owner = Declarations.ownerOf(method).getKind();
    boolean ofEnumItself =
        owner == ElementKind.ENUM
            && Set.of("values", "valueOf").contains(method.getSimpleName().toString());
    return (method.getKind() == ElementKind.METHOD || owner == ElementKind.RECORD)
        && !ofEnumItself
        && !declarations.isObjectMethod(method)
        && !(Declarations.has(method, Modifier.ABSTRACT) && owner != ElementKind.ENUM)
        && Annotated.find(method, Annotated.CUDA_CODE).isEmpty();
  }

  private void follow(Function function, Route route) {
    function.parameters().forEach(parameter -> use(parameter.type(), route));
    Nodes nodes = Nodes.in(function.body());
    nodes.ofKind(Expr.class).forEach(expr -> use(expr.type(), route));
    nodes.ofKind(Expr.Lambda.class).forEach(lambda -> follow(lambda.body(), route));
    use(function.result(), route);
    for (Expr.Apply apply : nodes.applications()) {
      callee(apply.op())
          .ifPresent(callee -> require(callee, route.into(callee.label(), apply.pos())));
    }
  }

  /** The function that {@code op} needs, as far as that is known before specialisation. */
  private Optional<MethodRef> callee(Op op) {
    if (op instanceof Op.Dispatch dispatch) {
      return Optional.of(dispatch.method())
          .filter(method -> library.find(method) instanceof Library.Found);
    }
    return Optional.ofNullable(
        op instanceof Op.Call call
            ? call.target()
            : op instanceof Op.New creation ? creation.constructor() : null);
  }

  /**
   * Which methods a value is asked for is known only to its users, so all that can run go along.
   */
  public void use(Type type, Route route) {
    type.parts().forEach(part -> use(part, route));
    String name =
        type instanceof Type.Struct struct
            ? struct.name()
            : type instanceof Type.Enumeration enumeration
                ? enumeration.name()
                : type instanceof Type.Open open ? open.name() : "";
    if (name.isEmpty() || !hasSource.test(name) || !usedTypes.add(name)) {
      return;
    }
    List<MethodRef> offered =
        new ArrayList<>(List.of(MethodRef.standardText(name), MethodRef.description(name)));
    TypeElement element = declarations.typeNamed(name).orElseThrow();
    for (TypeElement each : declarations.withSupertypes(element)) {
      for (Element member : each.getEnclosedElements()) {
        if (member instanceof ExecutableElement method
            && !Declarations.has(method, Modifier.PRIVATE)
            && (method.getKind() == ElementKind.METHOD
                ? !Declarations.has(method, Modifier.STATIC)
                : each.equals(element) && each.getKind() != ElementKind.ENUM)) {
          offered.add(declarations.ref(method).in(name));
        } else if (member instanceof VariableElement field
            && each.equals(element)
            && each.getKind() == ElementKind.ENUM
            && !Declarations.has(field, Modifier.STATIC)
            && Declarations.has(field, Modifier.FINAL)) {
          offered.add(declarations.fieldRef(field));
        }
      }
    }
    offered.stream()
        .filter(ref -> canRun(ref, new HashSet<>()))
        .forEach(ref -> require(ref, route));
    // Users can make a nested class themselves, and get any class of a sealed type from the host.
    List<TypeMirror> related = new ArrayList<>(element.getPermittedSubclasses());
    ElementFilter.typesIn(element.getEnclosedElements()).stream()
        .filter(nested -> !Declarations.has(nested, Modifier.PRIVATE))
        .forEach(nested -> related.add(nested.asType()));
    related.forEach(
        each -> new TypeMapper(declarations).map(each).ifPresent(own -> use(own, route)));
  }

  private boolean canRun(MethodRef ref, Set<MethodRef> seen) {
    return !seen.add(ref)
        || (library.find(ref) instanceof Library.Found found
            && (!hasSource.test(ref.owner())
                || (found.refusals().isEmpty()
                    && canRun(found.function(), seen)
                    && (closedPackage(found.function()).isEmpty()
                        || canRun(initialiser(ref), seen)))));
  }

  private boolean canRun(Function function, Set<MethodRef> seen) {
    Nodes nodes = Nodes.in(function.body());
    return nodes.ofKind(Expr.Lambda.class).stream().allMatch(lambda -> canRun(lambda.body(), seen))
        && nodes.applications().stream()
            .flatMap(apply -> callee(apply.op()).stream())
            .allMatch(callee -> canRun(callee, seen));
  }
}
