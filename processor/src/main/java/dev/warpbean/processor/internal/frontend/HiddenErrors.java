package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.warpbean.processor.internal.builtins.HostWork;
import dev.warpbean.processor.internal.builtins.JdkMethods;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.diagnostics.Route;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.Exporter;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/**
 * Reports what is wrong behind a refusal. Specialisation cannot follow a call whose arguments were
 * refused, so after an error this follows the calls in the source instead.
 */
public final class HiddenErrors {
  private static final List<Map.Entry<String, String>> ROOTS =
      List.of(
          Map.entry(Annotated.KERNEL, "kernel "),
          Map.entry(Annotated.TILES, "kernel "),
          Map.entry(Annotated.MAP, "map "),
          Map.entry(Annotated.REDUCE, "reduction "),
          Map.entry(Annotated.FUNCTION, "exported "));

  private final Javac javac;
  private final Declarations declarations;
  private final Library library;
  private final Reporter reporter;
  private final Set<ExecutableElement> visited = new HashSet<>();

  public HiddenErrors(Javac javac, Declarations declarations, Library library, Reporter reporter) {
    this.javac = javac;
    this.declarations = declarations;
    this.library = library;
    this.reporter = reporter;
  }

  /**
   * From each method of {@code type} that is launched or exported, even if its signature is wrong.
   */
  public void findIn(TypeElement type) {
    for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
      ROOTS.forEach(
          root ->
              Annotated.find(method, root.getKey())
                  .ifPresent(
                      present ->
                          visit(
                              method,
                              Route.from(
                                  root.getValue() + declarations.ref(method).label(),
                                  javac.pos(method)))));
    }
  }

  private void visit(ExecutableElement method, Route route) {
    TreePath path = javac.attributed(method);
    if (path == null
        || !visited.add(method)
        || !(library.find(declarations.ref(method)) instanceof Library.Found found)) {
      return;
    }
    // A wrong type in the signature follows from what was refused on the way here.
    Set<Pos> signature = Collections.newSetFromMap(new IdentityHashMap<>());
    signature.add(javac.pos(path));
    ((MethodTree) path.getLeaf())
        .getParameters()
        .forEach(parameter -> signature.add(javac.pos(new TreePath(path, parameter))));
    found.refusals().stream()
        .filter(refusal -> !signature.contains(refusal.pos()))
        .forEach(refusal -> reporter.error(refusal, route));

    follow(path, route);
  }

  private void follow(TreePath code, Route route) {
    for (TreePath part : Javac.children(code)) {
      Tree tree = part.getLeaf();
      if (!(tree instanceof ClassTree)) {
        follow(part, route);
      }
      if ((tree instanceof MethodInvocationTree
              || tree instanceof MemberReferenceTree
              || tree instanceof NewClassTree)
          && javac.element(part) instanceof ExecutableElement callee
          && wouldRunOnDevice(callee)) {
        String label = declarations.ref(callee).label();
        if (lacksCode(callee)) {
          Exporter.report(
              library.find(declarations.ref(callee)),
              declarations.ref(callee),
              javac.pos(part),
              route,
              reporter);

        } else {
          visit(callee, route.into(label, javac.pos(part)));
        }
      }
    }
  }

  /** Exceptions are made on the host, and bound methods have other code. */
  private boolean wouldRunOnDevice(ExecutableElement method) {
    return (method.getKind() == ElementKind.METHOD
            || new TypeMapper(declarations)
                .map(Declarations.ownerOf(method).asType())
                .filter(
                    type ->
                        !(type instanceof Type.Foreign)
                            && !declarations.isThrowable(Declarations.ownerOf(method)))
                .isPresent())
        && Annotated.find(method, Annotated.CUDA_CODE).isEmpty();
  }

  /**
   * The front end itself deals with some of the JDK's methods, with Warpbean's, and with an enum's
   * values.
   */
  private boolean lacksCode(ExecutableElement method) {
    MethodRef ref = declarations.ref(method);
    return Declarations.has(method, Modifier.STATIC)
        && !JdkMethods.has(JdkMethods.fastest(ref))
        && HostWork.ownedByHost(ref.owner()).isEmpty()
        && !Declarations.isOwn(ref.owner())
        && Declarations.ownerOf(method).getKind() != ElementKind.ENUM
        && (library.find(ref) == Library.Absent.NO_CODE
            || library.find(ref) instanceof Library.Unusable);
  }
}
