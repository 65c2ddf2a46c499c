package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ENUM;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a value that an initialiser is known to give as an expression. */
final class ConstantCode {
  private static final int MOST_OBJECTS = 4096;

  private final BytecodeLibrary library;
  private final Members.Field field;
  private final Pos pos;
  private final AtomicInteger ids = new AtomicInteger(1);
  private final Set<Value> around = new HashSet<>();
  private int objects;
  private int tables;

  ConstantCode(BytecodeLibrary library, Members.Field field) {
    this.library = library;
    this.field = field;
    this.pos = MethodTranslation.pos(field.owner(), 0);
  }

  /** The lengths of an array and of its rows; none unless it is known to be rectangular. */
  static List<Integer> sizes(Value value) {
    if (!(value instanceof Value.Elements array)
        || array.descriptor.lastIndexOf('[') >= TypeMapper.MOST_DIMENSIONS) {
      return List.of();
    } else if (!array.descriptor.startsWith("[[")) {
      return List.of(array.values.size());
    }
    List<List<Integer>> rows = array.values.stream().map(ConstantCode::sizes).distinct().toList();
    return array.trusted && rows.size() == 1 && !rows.get(0).isEmpty()
        ? Stream.concat(Stream.of(array.values.size()), rows.get(0).stream()).toList()
        : List.of();
  }

  /** Empty unless it is a number, a string, an enum's constant or null. */
  Optional<Expr> literal(Value value, String descriptor) {
    if (value instanceof Value.Plain plain) {
      return Optional.of(
          Arithmetic.narrowed(plain.constant(), ClassTypes.declared(descriptor), pos));
    } else if (value instanceof Value.Instance object
        && object.home != null
        && object.home.is(ACC_ENUM)
        && ClassFiles.isEnum(object.home.owner())) {
      return library.constants.literal(object.home);
    }
    return value instanceof Value.Boxed box ? Optional.of(box.constant()) : Optional.empty();
  }

  /** Empty if any part is unknown. */
  Optional<Expr> of(Value value, String descriptor) {
    Optional<Expr> literal = literal(value, descriptor);
    if (literal.isPresent()
        || value instanceof Value.Unknown
        || ++objects > MOST_OBJECTS
        || !around.add(value)) {
      return literal;
    }
    Optional<Expr> made =
        value instanceof Value.Instance object
            ? struct(object)
            : value instanceof Value.Elements array ? table(array) : lambda((Value.Closure) value);
    around.remove(value);
    return made;
  }

  private Optional<Expr> struct(Value.Instance object) {
    List<Members.Field> fields = library.members.instanceFields(object.type);
    Type type =
        new Type.Struct(
            Descriptors.className(object.type.name),
            fields.stream()
                .map(
                    each ->
                        new Type.Field(
                            library.types.fieldName(each), ClassTypes.declared(each.node().desc)))
                .toList());
    return all(fields.stream()
            .map(
                each ->
                    library.members.neverChanges(each)
                        ? of(object.field(each), each.node().desc)
                        : Optional.<Expr>of(
                            Expr.apply(
                                Op.Simple.NEW_STRUCT,
                                Type.Struct.changing(each.ref().label()),
                                pos)))
            .toList())
        .filter(unused -> library.types.enumOf(object.type).isEmpty())
        .map(parts -> new Expr.Apply(Op.Simple.NEW_STRUCT, parts, type, pos));
  }

  private Optional<Expr> table(Value.Elements array) {
    List<Integer> sizes = sizes(array);
    if (sizes.isEmpty() || !(ClassTypes.declared(array.descriptor) instanceof Type.Array type)) {
      return Optional.empty();
    }
    List<Value> elements = List.of(array);
    for (int i = 0; i < sizes.size(); i++) {
      if (elements.stream().anyMatch(row -> !((Value.Elements) row).trusted)) {
        return Optional.empty();
      }
      elements = elements.stream().flatMap(row -> ((Value.Elements) row).values.stream()).toList();
    }
    Op table = new Op.Table(field.ref().label() + (tables++ == 0 ? "" : tables), sizes);
    return all(elements.stream()
            .map(element -> of(element, array.descriptor.substring(sizes.size())))
            .toList())
        .filter(
            listed ->
                listed.stream().map(Expr::type).distinct().count() <= 1
                    && listed.stream()
                        .allMatch(
                            each ->
                                Nodes.in(each).ofKind(Expr.class).stream()
                                    .allMatch(ConstantCode::fitsTable)))
        .map(listed -> new Expr.Apply(table, listed, type, pos));
  }

  private static boolean fitsTable(Expr part) {
    return part instanceof Expr.Apply apply
        ? apply.op() == Op.Simple.NEW_STRUCT
        : part instanceof Expr.Const && !part.type().isSingleValue();
  }

  private Optional<Expr> lambda(Value.Closure closure) {
    List<String> types = Descriptors.parameters(closure.site().desc);
    return all(IntStream.range(0, types.size())
            .mapToObj(i -> of(closure.captured().get(i), types.get(i)))
            .toList())
        .map(
            captured -> {
              MethodTranslation in =
                  new MethodTranslation(library, closure.in(), ids::incrementAndGet, 0);
              List<Stmt> before = new ArrayList<>();
              Expr lambda = new DynamicCalls(in, closure.site(), before::add, pos).of(captured);
              return new Expr.Sequence(Scoping.declare(before, in.variables), lambda);
            });
  }

  private static Optional<List<Expr>> all(List<Optional<Expr>> parts) {
    return parts.stream().allMatch(Optional::isPresent)
        ? Optional.of(parts.stream().map(Optional::orElseThrow).toList())
        : Optional.empty();
  }
}
