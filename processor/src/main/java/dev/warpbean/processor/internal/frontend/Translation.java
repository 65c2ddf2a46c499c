package dev.warpbean.processor.internal.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** The state of translating one method, and the translators that share it. */
final class Translation {
  /** Deeper code would overflow the stacks of nvcc's stages. */
  private static final int MOST_NESTING = 200;

  final Javac javac;
  final Declarations declarations;
  final Library compiled;
  final MethodRef ref;
  final List<Refusal> refusals = new ArrayList<>();
  final Statements statements = new Statements(this);
  final Expressions expressions = new Expressions(this);
  final Operators operators = new Operators(this);
  final ArrayCreation arrays = new ArrayCreation(this);
  final Calls calls = new Calls(this);
  final Bindings bindings = new Bindings(this);
  final Lambdas lambdas = new Lambdas(this);
  final HostCalls hostCalls = new HostCalls(this);
  final Switches switches = new Switches(this);
  final Patterns patterns = new Patterns(this);
  final Instances instances = new Instances(this);
  final Captures captures;

  /** The class that the code is in. */
  final TypeElement owner;

  /** What {@code return} converts to. */
  TypeMirror result;

  /** Gives {@code this}, in methods that have one. */
  @Nullable Supplier<Expr> self;

  private final TreePath root;
  private final TypeMapper mapper;
  private final Map<Element, Expr.Read> variables = new HashMap<>();
  private final Set<Tree> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private int lastId;
  private int depth;
  private int invalidResults;
  private boolean tooDeep;

  Translation(
      Javac javac,
      Declarations declarations,
      Captures captures,
      Library compiled,
      MethodRef ref,
      TreePath root) {
    this.compiled = compiled;
    this.captures = captures;
    this.owner = Declarations.ownerOf(requireNonNull(javac.element(root)));
    this.result = declarations.types.getNoType(TypeKind.VOID);
    this.javac = javac;
    this.declarations = declarations;
    this.ref = ref;
    this.root = root;
    this.mapper = new TypeMapper(declarations);
  }

  int nextId() {
    return ++lastId;
  }

  Var newVar(CharSequence name) {
    return new Var(name.toString(), nextId());
  }

  Temporaries temporaries(Pos pos) {
    return new Temporaries(this::nextId, pos);
  }

  TreePath path(Tree tree) {
    return new TreePath(root, tree);
  }

  Pos pos(Tree tree) {
    return javac.pos(path(tree));
  }

  TypeMirror mirror(Tree tree) {
    return javac.type(path(tree));
  }

  Element element(Tree tree) {
    return elementIfAny(tree).orElseThrow(Javac.Unattributed::new);
  }

  Optional<Element> elementIfAny(Tree tree) {
    return Optional.ofNullable(javac.element(path(tree)));
  }

  Type type(Tree tree) {
    return type(mirror(tree), tree);
  }

  Type type(TypeMirror mirror, Tree at) {
    return mapped(mirror).orElseThrow(() -> Problem.UNSUPPORTED_TYPE.at(pos(at), mirror));
  }

  Optional<Type> mapped(TypeMirror mirror) {
    return mapper.map(mirror);
  }

  boolean isString(TypeMirror type) {
    return declarations.types.asElement(type) instanceof TypeElement element
        && element.getQualifiedName().contentEquals("java.lang.String");
  }

  String className(TypeMirror type) {
    return declarations.binaryName(
        (TypeElement) declarations.types.asElement(declarations.types.erasure(type)));
  }

  /** Whether every value of {@code type} is one of {@code other}, as far as the JVM checks. */
  boolean isA(TypeMirror type, TypeMirror other) {
    Types types = declarations.types;
    return types.isSubtype(types.erasure(type), types.erasure(other));
  }

  /** Declares a variable. If its type is refused, its uses are silently invalid. */
  Function.Parameter declare(Element element, Tree at) {
    return declare(element, recover(() -> type(element.asType(), at), Type.Open.INVALID));
  }

  Function.Parameter declare(Element element, Type type) {
    Function.Parameter variable = new Function.Parameter(newVar(element.getSimpleName()), type);
    variables.put(element, variable.read());
    return variable;
  }

  Optional<Expr.Read> variable(Element element) {
    return Optional.ofNullable(variables.get(element));
  }

  Function.Parameter declareSelf(TypeElement owner, Tree at) {
    Function.Parameter parameter =
        new Function.Parameter(
            newVar("self"), recover(() -> type(owner.asType(), at), Type.Open.INVALID));
    self = parameter::read;
    return parameter;
  }

  /** Makes the refusals of the code around a use of something invalid count as follow-on errors. */
  void noteInvalid() {
    invalidResults++;
  }

  /** Records a refusal and carries on, unless it only follows from one in a part of this step. */
  <T> T recover(Supplier<T> step, T invalid) {
    int invalidBefore = invalidResults;
    try {
      return step.get();
    } catch (Refusal refusal) {
      if (invalidResults == invalidBefore) {
        refusals.add(refusal);
      }
      noteInvalid();
      return invalid;
    }
  }

  /** What {@code step} gives if nothing in it is refused. Nothing is reported either way. */
  <T> Optional<T> attempt(Supplier<T> step) {
    int before = refusals.size();
    return ignoringRefusals(
        () -> Optional.of(step.get()).filter(unused -> refusals.size() == before));
  }

  <T> T ignoringRefusals(Supplier<T> step) {
    int before = refusals.size();
    T result = step.get();
    refusals.subList(before, refusals.size()).clear();
    return result;
  }

  <T> T nested(Tree tree, Supplier<T> step, T invalid) {
    visited.add(tree);
    depth++;
    try {
      T result =
          recover(
              () -> {
                if (depth > MOST_NESTING) {
                  if (tooDeep) {
                    noteInvalid();
                  }
                  tooDeep = true;
                  throw Problem.TOO_COMPLEX.at(
                      pos(tree), "The nesting of this code", MOST_NESTING + " levels");
                }
                return step.get();
              },
              invalid);
      if (Objects.equals(result, invalid) && !refusals.isEmpty() && !tooDeep) {
        checkSkipped(path(tree));
      }
      return result;
    } finally {
      depth--;
    }
  }

  /** A refusal cuts translation short, but the calls that it has skipped may be wrong too. */
  private void checkSkipped(TreePath refused) {
    if (refused.getLeaf() instanceof ClassTree) {
      return;
    }
    for (TreePath part : Javac.children(refused)) {
      if (visited.contains(part.getLeaf())) {
        continue;
      }
      if (part.getLeaf() instanceof MethodInvocationTree call && mapped(mirror(call)).isPresent()) {
        expressions.translate(call);
      } else {
        checkSkipped(part);
      }
    }
  }

  Refusal unsupported(Tree tree) {
    return Problem.UNSUPPORTED.at(
        pos(tree), "This " + tree.getKind().name().toLowerCase(Locale.ROOT).replace('_', ' '));
  }
}
