package dev.warpbean.processor.internal.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/**
 * Finds what the objects of an inner, a local or an anonymous class take from around them: local
 * variables, and objects of the enclosing classes, each of which its class stands for.
 */
final class Captures {
  private final Javac javac;
  private final Declarations declarations;
  private final Map<TypeElement, List<Element>> known = new HashMap<>();

  Captures(Javac javac, Declarations declarations) {
    this.javac = javac;
    this.declarations = declarations;
  }

  /** Its constructors take these first. */
  List<Element> of(TypeElement type) {
    if (Declarations.isInner(type)) {
      return List.of(Declarations.ownerOf(type));
    } else if (type.getKind() != ElementKind.CLASS || !isLocal(type)) {
      return List.of();
    } else if (!known.containsKey(type)) {
      known.put(type, scan(type));
    }
    return requireNonNull(known.get(type));
  }

  static boolean isLocal(TypeElement type) {
    return type.getNestingKind() == NestingKind.LOCAL
        || type.getNestingKind() == NestingKind.ANONYMOUS;
  }

  /** A superclass may capture the same, so the name says how far down the class is. */
  String fieldName(TypeElement type, Element captured) {
    return Declarations.capturedField(
        captured instanceof TypeElement ? "outer" : captured.getSimpleName(),
        declarations.withSupertypes(type).size(),
        of(type).indexOf(captured));
  }

  /** Null for a top-level class. */
  static @Nullable TypeElement around(Element element) {
    Element outer = element.getEnclosingElement();
    return outer == null || outer instanceof TypeElement ? (TypeElement) outer : around(outer);
  }

  /** The innermost class, from {@code start} outwards, that has or inherits {@code member}. */
  TypeElement having(Element member, @Nullable TypeElement start) {
    TypeElement owner = Declarations.ownerOf(member);
    for (TypeElement type = start; type != null; type = around(type)) {
      if (type.equals(owner)
          || (declarations.withSupertypes(type).contains(owner) && isInherited(member, type))) {
        return type;
      }
    }
    throw new Javac.Unattributed();
  }

  private boolean isInherited(Element member, TypeElement by) {
    return Declarations.has(member, Modifier.PUBLIC)
        || Declarations.has(member, Modifier.PROTECTED)
        || (!Declarations.has(member, Modifier.PRIVATE)
            && declarations
                .elements
                .getPackageOf(member)
                .equals(declarations.elements.getPackageOf(by)));
  }

  private List<Element> scan(TypeElement type) {
    TreePath root = javac.declaration(type);
    Set<Element> inside = new HashSet<>(List.of(type));
    Set<Element> used = new LinkedHashSet<>();
    Set<TypeElement> made = new LinkedHashSet<>();
    for (TreePath path : Javac.treesBelow(root)) {
      Tree tree = path.getLeaf();
      Element element =
          tree instanceof ExpressionTree || tree instanceof StatementTree
              ? javac.element(path)
              : null;
      if (element == null) {
        continue;
      }
      if (tree instanceof VariableTree || tree instanceof ClassTree) {
        inside.add(element);
      } else if (element.getKind() == ElementKind.CONSTRUCTOR
          && !(tree instanceof MethodInvocationTree)) {
        TypeElement created = Declarations.ownerOf(element);
        made.add(created);
        implicitOuter(path, created).ifPresent(used::add);
      } else {
        named(path, element).ifPresent(used::add);
      }
    }
    made.stream()
        .filter(other -> isLocal(other) && !inside.contains(other))
        .forEach(other -> used.addAll(of(other)));
    used.removeAll(inside);
    return List.copyOf(used);
  }

  private Optional<Element> implicitOuter(TreePath creation, TypeElement created) {
    Tree tree = creation.getLeaf();
    boolean explicit =
        tree instanceof MemberSelectTree
            || (tree instanceof NewClassTree call && call.getEnclosingExpression() != null);
    TypeElement here = classAt(creation);
    return explicit || !Declarations.isInner(created)
        ? Optional.empty()
        : Optional.of(having(created, tree instanceof IdentifierTree ? around(here) : here));
  }

  private Optional<Element> named(TreePath path, Element element) {
    if (path.getLeaf() instanceof MemberSelectTree select) {
      Element qualifier =
          isSelf(select.getIdentifier())
              ? javac.element(new TreePath(path, select.getExpression()))
              : null;
      return Optional.ofNullable(qualifier)
          .filter(
              type ->
                  select.getIdentifier().contentEquals("this") || !type.getKind().isInterface());
    } else if (!(path.getLeaf() instanceof IdentifierTree name)
        || isSelf(name.getName())
        || Declarations.has(element, Modifier.STATIC)
        || (element instanceof VariableElement variable && variable.getConstantValue() != null)) {
      return Optional.empty();
    } else if (element.getKind().isField() || element.getKind() == ElementKind.METHOD) {
      // An annotation's element is a method too.
      return Declarations.ownerOf(element).getKind() == ElementKind.ANNOTATION_TYPE
          ? Optional.empty()
          : Optional.of(having(element, classAt(path)));
    }
    return Optional.of(element).filter(VariableElement.class::isInstance);
  }

  private static boolean isSelf(CharSequence name) {
    return "this".contentEquals(name) || "super".contentEquals(name);
  }

  private TypeElement classAt(TreePath path) {
    TreePath outer = path;
    while (!(outer.getLeaf() instanceof ClassTree)) {
      outer = outer.getParentPath();
    }
    return (TypeElement) requireNonNull(javac.element(outer));
  }
}
