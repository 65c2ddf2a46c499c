package dev.warpbean.processor.internal.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ErroneousTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Access to javac's trees, and every workaround that this takes. */
public final class Javac implements Reporter.Locator {
  private final Trees trees;
  private final JavacTask task;
  private final IdentityHashMap<Pos, TreePath> sources = new IdentityHashMap<>();
  private final IdentityHashMap<Tree, Pos> positions = new IdentityHashMap<>();
  private final Map<TypeElement, Map<Element, TreePath>> members = new HashMap<>();

  private Javac(ProcessingEnvironment environment) {
    this.trees = Trees.instance(environment);
    this.task = JavacTask.instance(environment);
  }

  /** Empty under another compiler. */
  public static Optional<Javac> of(ProcessingEnvironment environment) {
    try {
      return Optional.of(new Javac(unwrapped(environment)));
    } catch (IllegalArgumentException notJavac) {
      return Optional.empty();
    }
  }

  /**
   * IntelliJ's build hands processors a proxy of javac's environment, which {@code Trees} refuses.
   */
  private static ProcessingEnvironment unwrapped(ProcessingEnvironment environment) {
    try {
      Object inner =
          Class.forName(
                  "org.jetbrains.jps.javac.APIWrappers",
                  true,
                  environment.getClass().getClassLoader())
              .getMethod("unwrap", Class.class, Object.class)
              .invoke(null, ProcessingEnvironment.class, environment);
      return inner instanceof ProcessingEnvironment own ? own : environment;
    } catch (ReflectiveOperationException notIntellij) {
      return environment;
    }
  }

  /**
   * Runs {@code action} when javac has analysed its first class. Earlier, attributing a body that
   * mentions its own launcher crashes javac; later, the trees of finished classes are gone.
   */
  public void whenBodiesCanBeRead(Runnable action) {
    once(TaskEvent.Kind.ANALYZE, true, action);
  }

  /**
   * Runs {@code action} just before javac writes its first class, which it gets to only if it has
   * found no errors. An error reported there still keeps the class from being written.
   */
  public void whenJavaIsValid(Runnable action) {
    once(TaskEvent.Kind.GENERATE, false, action);
  }

  private void once(TaskEvent.Kind kind, boolean whenFinished, Runnable action) {
    task.addTaskListener(
        new TaskListener() {
          private boolean done;

          @Override
          public void started(TaskEvent event) {
            if (!whenFinished) {
              finished(event);
            }
          }

          @Override
          public void finished(TaskEvent event) {
            if (event.getKind() == kind && !done) {
              done = true;
              action.run();
            }
          }
        });
  }

  @Override
  public boolean has(Pos pos) {
    return sources.containsKey(pos);
  }

  @Override
  public void printAt(Pos pos, String message) {
    TreePath path = requireNonNull(sources.get(pos));
    trees.printMessage(Diagnostic.Kind.ERROR, message, path.getLeaf(), path.getCompilationUnit());
  }

  public Pos pos(Element element) {
    // javac's own search goes through the whole class for each member.
    TreePath path =
        element instanceof ExecutableElement ? attributed(element) : trees.getPath(element);
    return path != null ? pos(path) : pos(requireNonNull(element.getEnclosingElement()));
  }

  /** One instance for each tree, by which a diagnostic is printed only once. */
  Pos pos(TreePath path) {
    return positions.computeIfAbsent(path.getLeaf(), absent -> newPos(path));
  }

  private Pos newPos(TreePath path) {
    CompilationUnitTree unit = path.getCompilationUnit();
    String name = unit.getSourceFile().getName();
    String file = name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
    Pos pos =
        new Pos(
            file, (int) unit.getLineMap().getLineNumber(Math.max(0, offset(unit, path.getLeaf()))));
    sources.put(pos, path);
    return pos;
  }

  /** Near the token that javac gives the bytecode's line by, which its API does not show. */
  private long offset(CompilationUnitTree unit, Tree tree) {
    long offset = -1;
    if (tree instanceof MethodInvocationTree call) {
      offset = trees.getSourcePositions().getEndPosition(unit, call.getMethodSelect());
    } else if (tree instanceof BinaryTree binary) {
      offset = trees.getSourcePositions().getStartPosition(unit, binary.getRightOperand());
    } else if (tree instanceof MethodTree method && method.getReturnType() != null) {
      offset = trees.getSourcePositions().getStartPosition(unit, method.getReturnType());
    }
    return offset >= 0 ? offset : trees.getSourcePositions().getStartPosition(unit, tree);
  }

  TreePath declaration(TypeElement type) {
    return trees.getPath(type);
  }

  boolean hasSource(TypeElement type) {
    return trees.getPath(type) != null;
  }

  /**
   * The declaration with its types filled in, or null if it has no source. Asking for the element
   * of a tree that has none makes javac attribute the class around it. That is not documented, so
   * CI runs the tests on each supported JDK.
   */
  @Nullable TreePath attributed(Element member) {
    return members
        .computeIfAbsent(Declarations.ownerOf(member), this::attributedMembers)
        .get(member);
  }

  private Map<Element, TreePath> attributedMembers(TypeElement type) {
    Map<Element, TreePath> found = new HashMap<>();
    TreePath owner = trees.getPath(type);
    if (owner == null) {
      return found;
    }
    trees.getElement(new TreePath(owner, ((ClassTree) owner.getLeaf()).getModifiers()));
    for (Tree declaration : ((ClassTree) owner.getLeaf()).getMembers()) {
      TreePath path = new TreePath(owner, declaration);
      if (declaration instanceof MethodTree || declaration instanceof VariableTree) {
        found.putIfAbsent(trees.getElement(path), path);
      }
    }
    return found;
  }

  /** Whether javac found errors here, in which case they are all that the user should hear of. */
  boolean hasErrors(TreePath declaration) {
    return treesBelow(declaration).stream()
        .anyMatch(
            path -> {
              TypeMirror type = trees.getTypeMirror(path);
              return path.getLeaf() instanceof ErroneousTree
                  || (type != null && type.getKind() == TypeKind.ERROR);
            });
  }

  static List<TreePath> treesBelow(TreePath root) {
    List<TreePath> paths = new ArrayList<>();
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
        if (tree != null) {
          paths.add(new TreePath(getCurrentPath(), tree));
        }
        return super.scan(tree, null);
      }
    }.scan(root, null);
    return paths;
  }

  static List<TreePath> children(TreePath parent) {
    List<TreePath> children = new ArrayList<>();
    parent
        .getLeaf()
        .accept(
            new TreeScanner<@Nullable Void, @Nullable Void>() {
              @Override
              public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
                if (tree != null) {
                  children.add(new TreePath(parent, tree));
                }
                return null;
              }
            },
            null);
    return children;
  }

  TypeMirror type(TreePath path) {
    TypeMirror type = trees.getTypeMirror(path);
    if (type == null) {
      throw new Unattributed();
    }
    return type;
  }

  @Nullable Element element(TreePath path) {
    return trees.getElement(path);
  }

  /** For the kinds that Java 17's API does not have. */
  static boolean isKind(Tree tree, String kind) {
    return tree.getKind().name().equals(kind);
  }

  static boolean isDefault(CaseTree arm) {
    return labels(arm).stream().anyMatch(label -> isKind(label, "DEFAULT_CASE_LABEL"));
  }

  /** Before Java 21 these were a preview with other rules, and are left out. */
  static List<Tree> patterns(CaseTree arm) {
    return labels(arm).stream()
        .filter(label -> isKind(label, "PATTERN_CASE_LABEL") && Runtime.version().feature() >= 21)
        .map(label -> (Tree) newerApi(label, "PatternCaseLabelTree", "getPattern").orElseThrow())
        .toList();
  }

  /** Of a case that has {@link #patterns}. */
  static Optional<ExpressionTree> guard(CaseTree arm) {
    return newerApi(arm, "CaseTree", "getGuard").map(ExpressionTree.class::cast);
  }

  static List<Tree> nestedPatterns(Tree pattern) {
    return trees(newerApi(pattern, "DeconstructionPatternTree", "getNestedPatterns"));
  }

  private static List<Tree> labels(CaseTree arm) {
    return trees(newerApi(arm, "CaseTree", "getLabels"));
  }

  private static List<Tree> trees(Optional<Object> list) {
    return ((List<?>) list.orElseThrow()).stream().map(Tree.class::cast).toList();
  }

  /** The processor is built for Java 17, and runs in any later javac. */
  private static Optional<Object> newerApi(Tree tree, String type, String getter) {
    try {
      return Optional.ofNullable(
          Class.forName(
                  Tree.class.getPackageName() + "." + type, false, Tree.class.getClassLoader())
              .getMethod(getter)
              .invoke(tree));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("javac has no " + type + "." + getter, e);
    }
  }

  /** javac gave up on a tree after an error that it has reported. */
  static final class Unattributed extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
