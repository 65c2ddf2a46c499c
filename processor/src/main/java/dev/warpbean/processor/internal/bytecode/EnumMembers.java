package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.tree.ClassNode;

/** On the device an enum is its ordinal, so what differs from constant to constant is a switch. */
final class EnumMembers {
  private EnumMembers() {}

  static Function values(MethodRef ref, ClassNode type) {
    Type.Enumeration enumeration = ClassTypes.enumeration(type);
    Pos pos = MethodTranslation.pos(type, 0);
    int count = enumeration.constants().size();
    Expr all =
        new Expr.Apply(
            new Op.LocalArray("values", List.of(count)),
            IntStream.range(0, count)
                .<Expr>mapToObj(ordinal -> new Expr.Const(enumeration, ordinal, null))
                .toList(),
            new Type.Array(enumeration, 1),
            pos);
    return new Function(ref, List.of(), all.type(), List.of(new Stmt.Return(all, pos)), pos);
  }

  static Function giving(
      MethodRef field, Type.Enumeration owner, List<Expr> values, Type result, Pos pos) {
    Function.Parameter self = new Function.Parameter(new Var("self", 0), owner);
    return new Function(
        field,
        List.of(self),
        result,
        choice(
            self, values.stream().map(value -> Stmt.returning(value, result, pos)).toList(), pos),
        pos,
        Mode.DEFAULT,
        false);
  }

  /** Empty unless some constant's body overrides the method. */
  static Optional<Function> overridden(MethodRef ref, ClassNode type, BytecodeLibrary library) {
    if (Descriptors.has(type.access, ACC_FINAL)
        || library
            .members
            .implementation(ref)
            .filter(method -> !method.is(ACC_STATIC | ACC_PRIVATE | ACC_FINAL))
            .isEmpty()) {
      return Optional.empty();
    }
    List<Members.Method> methods =
        ClassTypes.constantsOf(type).stream()
            .map(
                constant ->
                    library
                        .members
                        .implementation(
                            ref.in(Descriptors.className(library.constants.classOf(constant).name)))
                        .orElseThrow(() -> UnusableCode.lacking(type.name, "method " + ref.name())))
            .toList();
    if (methods.stream().noneMatch(method -> type.name.equals(method.owner().superName))) {
      return Optional.empty();
    }
    Pos pos = MethodTranslation.pos(type, 0);
    Type result = ClassTypes.declared(Descriptors.result(methods.get(0).code().desc));
    List<Function.Parameter> parameters =
        new ArrayList<>(
            List.of(new Function.Parameter(new Var("self", 0), ClassTypes.enumeration(type))));
    ref.parameterDescriptors()
        .forEach(
            each ->
                parameters.add(
                    new Function.Parameter(
                        new Var("value", parameters.size()), ClassTypes.declared(each))));
    List<Expr> arguments = parameters.stream().<Expr>map(Function.Parameter::read).toList();
    List<List<Stmt>> bodies =
        methods.stream()
            .map(method -> method.owner().equals(type) ? method.ref().asSuperCall() : method.ref())
            .map(
                target ->
                    Stmt.returning(
                        new Expr.Apply(new Op.Call(target, List.of()), arguments, result, pos),
                        result,
                        pos))
            .toList();
    return Optional.of(
        new Function(ref, parameters, result, choice(parameters.get(0), bodies, pos), pos));
  }

  private static List<Stmt> choice(Function.Parameter self, List<List<Stmt>> bodies, Pos pos) {
    Map<List<Stmt>, List<Expr.Const>> constants = new LinkedHashMap<>();
    for (int ordinal = 0; ordinal < bodies.size(); ordinal++) {
      constants
          .computeIfAbsent(bodies.get(ordinal), absent -> new ArrayList<>())
          .add(new Expr.Const(self.type(), ordinal, null));
    }
    return List.of(
        new Stmt.Switch(
            new Var("switch", 0),
            self.read(),
            constants.entrySet().stream()
                .map(each -> new Stmt.Case(each.getValue(), each.getKey()))
                .toList(),
            pos));
  }

  /** javac switches on an enum through a table, which nvcc could not see through. */
  static void switchOnOrdinal(BasicBlock block, MethodTranslation in) {
    if (!block.branches()
        && block.test instanceof Expr.Apply load
        && load.op() == Op.Simple.LOAD
        && load.operand(0) instanceof Expr.Apply table
        && table.op() instanceof Op.Call field
        && load.operand(1) instanceof Expr.Apply index
        && index.op() instanceof Op.Dispatch call
        && call.method().equals(new MethodRef("java.lang.Enum", "ordinal", "()"))) {
      in.constants
          .syntheticTable(field.target())
          .ifPresent(
              keys -> {
                BasicBlock otherwise = block.next.get(block.keys.size());
                Stream<BasicBlock> ways =
                    keys.stream()
                        .map(key -> block.keys.indexOf((int) ((Expr.Const) key).bits()))
                        .map(place -> place < 0 ? otherwise : block.next.get(place));
                block.next = Stream.concat(ways, Stream.of(otherwise)).toList();
                block.keys = IntStream.range(0, keys.size()).boxed().toList();
                block.test = index;
              });
    }
  }
}
