package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.Tree;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.NewArrays;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeMirror;

/** Translates the making of local and shared arrays. */
final class ArrayCreation {

  private final Translation in;
  private String variableName = "array";
  private int maxLength = NewArrays.NO_LIMIT;

  /** An initialiser's sizes, and its elements row after row. */
  private record Contents(List<Integer> sizes, List<Expr> elements) {}

  ArrayCreation(Translation in) {
    this.in = in;
  }

  /** Arrays made in {@code value} get the variable's name in the C++, and its {@code MaxLength}. */
  Expr madeFor(Element variable, Tree at, Supplier<Expr> value) {
    String outerName = variableName;
    int outerLength = maxLength;
    Optional<Integer> limit =
        Annotated.find(variable, Annotated.MAX_LENGTH)
            .map(found -> found.get("value", Integer.class, 0));
    if (limit.orElse(0) < 0) {
      in.refusals.add(Problem.UNSUPPORTED.at(in.pos(at), "A negative @MaxLength"));
    }
    variableName = variable.getSimpleName().toString();
    maxLength = limit.map(most -> Math.max(0, most)).orElse(NewArrays.NO_LIMIT);
    try {
      return value.get();
    } finally {
      variableName = outerName;
      maxLength = outerLength;
    }
  }

  Expr local(NewArrayTree tree) {
    ArrayType javaType = (ArrayType) in.mirror(tree);
    Type.Array type = newArray(javaType, tree);
    Pos pos = in.pos(tree);
    if (tree.getInitializers() != null) {
      Contents contents =
          contents(tree, javaType, type.rank()).orElseThrow(() -> Problem.ROW_ASSIGNMENT.at(pos));
      return new Expr.Apply(
          new Op.LocalArray(variableName, contents.sizes), contents.elements, type, pos);
    } else if (tree.getDimensions().size() < type.rank()) {
      throw Problem.ROW_ASSIGNMENT.at(pos);
    }
    List<Expr> sizes =
        tree.getDimensions().stream()
            .map(size -> in.expressions.as(size, Type.Primitive.INT))
            .toList();
    return NewArrays.local(variableName, maxLength, sizes, type, pos);
  }

  Expr copy(Expr array, Pos pos) {
    return Expr.apply(new Op.Clone(variableName, maxLength), array.type(), pos, array);
  }

  /** The elements have been converted already. */
  Expr ofElements(String name, TypeMirror javaType, List<Expr> elements, Tree at) {
    Type.Array type = newArray(javaType, at);
    if (type.rank() > 1) {
      throw Problem.ROW_ASSIGNMENT.at(in.pos(at));
    }
    return new Expr.Apply(
        new Op.LocalArray(name, List.of(elements.size())), elements, type, in.pos(at));
  }

  private Type.Array newArray(TypeMirror javaType, Tree at) {
    int rank = ((Type.Array) in.type(javaType, at)).rank();
    TypeMirror element = javaType;
    while (element instanceof ArrayType array) {
      element = array.getComponentType();
    }
    return new Type.Array(
        new TypeMapper(in.declarations).mapKeepingBox(element).orElseThrow(), rank);
  }

  Expr shared(String method, List<Expr> arguments, Type type, Pos pos) {
    if (method.startsWith("dynamic")) {
      return Expr.apply(Op.Simple.DYNAMIC_SHARED, type, pos);
    } else if (!(type instanceof Type.Array array) || arguments.size() != array.rank()) {
      throw Problem.UNSUPPORTED.at(pos, "Shared." + method + " with anything but its sizes");
    }
    String site = in.ref.owner() + "." + in.ref.name() + in.ref.descriptor() + in.nextId();
    List<Expr> sizes =
        arguments.stream().map(size -> Expr.convert(size, Type.Primitive.INT, pos)).toList();
    return NewArrays.shared(variableName, site, sizes, type, pos);
  }

  /** Empty unless every element is listed and the rows are of one length. */
  private Optional<Contents> contents(ExpressionTree tree, ArrayType type, int rank) {
    if (!(Expressions.withoutParentheses(tree) instanceof NewArrayTree array)
        || array.getInitializers() == null) {
      return Optional.empty();
    }
    List<Integer> rowSizes = Collections.nCopies(rank - 1, 0);
    List<Expr> elements = new ArrayList<>();
    boolean first = true;
    for (ExpressionTree item : array.getInitializers()) {
      if (type.getComponentType() instanceof ArrayType rowType) {
        Optional<Contents> row = contents(item, rowType, rank - 1);
        if (row.isEmpty() || (!first && !row.get().sizes.equals(rowSizes))) {
          return Optional.empty();
        }
        rowSizes = row.get().sizes;
        elements.addAll(row.get().elements);
      } else {
        elements.add(in.expressions.assigned(item, type.getComponentType()));
      }
      first = false;
    }
    List<Integer> sizes = new ArrayList<>(List.of(array.getInitializers().size()));
    sizes.addAll(rowSizes);
    return Optional.of(new Contents(sizes, elements));
  }
}
