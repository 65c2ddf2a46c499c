package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.Optional;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Finds assignments in code that is not translated, but whose effects the device would miss. */
final class Changes {
  private Changes() {}

  /**
   * Where a table's own class may change it: an assignment to an element, or a use of the whole
   * array in a static block.
   */
  static Optional<Pos> ofTable(VariableElement table, Javac javac) {
    return Javac.treesBelow(javac.declaration(Declarations.ownerOf(table))).stream()
        .filter(
            path ->
                path.getLeaf() instanceof IdentifierTree
                    || path.getLeaf() instanceof MemberSelectTree)
        .filter(use -> table.equals(javac.element(use)) && mayChange(use, javac))
        .findFirst()
        .map(javac::pos);
  }

  static boolean anyIn(TreePath code) {
    return Javac.treesBelow(code).stream().anyMatch(Changes::isAssigned);
  }

  private static boolean mayChange(TreePath array, Javac javac) {
    Tree parent = array.getParentPath().getLeaf();
    if (parent instanceof ParenthesizedTree
        || (parent instanceof ArrayAccessTree access
            && access.getExpression() == array.getLeaf())) {
      return mayChange(array.getParentPath(), javac);
    } else if (parent instanceof MethodInvocationTree || parent instanceof VariableTree) {
      return javac.type(array).getKind() == TypeKind.ARRAY && isInStaticBlock(array);
    }
    return isAssigned(array);
  }

  private static boolean isAssigned(TreePath path) {
    Tree parent = path.getParentPath().getLeaf();
    return (parent instanceof AssignmentTree plain && plain.getVariable() == path.getLeaf())
        || (parent instanceof CompoundAssignmentTree compound
            && compound.getVariable() == path.getLeaf())
        || Operators.isStep(parent);
  }

  private static boolean isInStaticBlock(@Nullable TreePath path) {
    return path != null
        && ((path.getLeaf() instanceof BlockTree block && block.isStatic())
            || isInStaticBlock(path.getParentPath()));
  }
}
