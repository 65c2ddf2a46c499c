package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_STATIC;

import dev.warpbean.processor.internal.ir.Completion;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** A record is a value: its constructor returns one, and the JVM supplies some of its methods. */
final class RecordMembers extends Rewriter {
  private final Function.Parameter self;
  private final Type.Struct record;
  private final List<Expr.Read> fields = new ArrayList<>();
  private final IntSupplier ids;
  private Pos pos;

  private RecordMembers(Function constructor, IntSupplier ids) {
    this.self = constructor.parameters().get(0);
    this.record = (Type.Struct) self.type();
    this.ids = ids;
    this.pos = constructor.pos();
    record
        .fields()
        .forEach(
            field ->
                fields.add(new Expr.Read(new Var(field.name(), ids.getAsInt()), field.type())));
  }

  /** For the parameters of a canonical constructor; none for any other method. */
  static List<String> componentNames(Members.Method method) {
    List<FieldNode> components =
        method.owner().fields.stream()
            .filter(field -> !Descriptors.has(field.access, ACC_STATIC))
            .toList();
    boolean canonical =
        ClassFiles.isRecord(method.owner())
            && method.code().name.equals(MethodRef.CONSTRUCTOR)
            && Descriptors.parameters(method.code().desc)
                .equals(components.stream().map(field -> field.desc).toList());
    return canonical ? components.stream().map(field -> field.name).toList() : List.of();
  }

  /**
   * Whether it is an {@code equals}, a {@code hashCode} or a {@code toString} that no one wrote.
   */
  static boolean isImplicit(Members.Method method) {
    return ClassFiles.isRecord(method.owner())
        && !method.is(ACC_STATIC)
        && Declarations.OBJECT_METHODS.contains(method.ref().name() + method.ref().descriptor())
        && Arrays.stream(method.code().instructions.toArray())
            .anyMatch(
                each ->
                    each instanceof InvokeDynamicInsnNode call
                        && "java/lang/runtime/ObjectMethods".equals(call.bsm.getOwner()));
  }

  /** From one that takes its object, as a class's does. */
  static Function constructor(Function given, IntSupplier ids) {
    RecordMembers members = new RecordMembers(given, ids);
    List<Stmt> body = new ArrayList<>();
    members.fields.forEach(
        field -> body.add(new Stmt.Declare(field.variable(), field.type(), null, given.pos())));
    body.addAll(members.body(given.body()));
    if (Completion.completes(body)) {
      body.add(new Stmt.Return(members.whole(), given.pos()));
    }
    List<Expr> arguments =
        given.parameters().stream().skip(1).<Expr>map(Function.Parameter::read).toList();
    List<Stmt> plain =
        IntStream.range(0, Math.min(arguments.size(), members.fields.size()))
            .<Stmt>mapToObj(
                i ->
                    new Stmt.Assign(
                        members.fields.get(i).variable(), arguments.get(i), given.pos()))
            .toList();
    boolean onlyAssigns =
        arguments.size() == members.fields.size()
            && body.size() == 2 * plain.size() + 1
            && IntStream.range(0, plain.size())
                .allMatch(
                    i ->
                        body.get(plain.size() + i) instanceof Stmt.Assign assign
                            && plain
                                .get(i)
                                .equals(
                                    new Stmt.Assign(
                                        assign.variable(), assign.value(), given.pos())));
    return new Function(
        given.ref(),
        given.parameters().subList(1, given.parameters().size()),
        members.record,
        onlyAssigns
            ? List.of(new Stmt.Return(members.whole().withOperands(arguments), given.pos()))
            : body,
        given.pos());
  }

  @Override
  public Stmt stmt(Stmt stmt) {
    pos = stmt.pos();
    if (stmt instanceof Stmt.Return) {
      return new Stmt.Return(whole(), pos);
    } else if (stmt instanceof Stmt.Evaluate evaluate
        && evaluate.value() instanceof Expr.Apply apply
        && apply.operands().indexOf(self.read()) == 0) {
      if (apply.op() instanceof Op.SetMember field && record.indexOf(field.name()) >= 0) {
        return new Stmt.Assign(
            fields.get(record.indexOf(field.name())).variable(), expr(apply.operand(1)), pos);
      } else if (apply.op() instanceof Op.Call other
          && other.target().name().equals(MethodRef.CONSTRUCTOR)) {
        Temporaries steps = new Temporaries(ids, pos);
        Expr made =
            steps.save(
                "made",
                expr(
                    apply
                        .withOperands(apply.operands().subList(1, apply.operands().size()))
                        .withType(record)));
        fields.forEach(
            field ->
                steps.add(
                    new Stmt.Assign(
                        field.variable(),
                        Expr.apply(new Op.Field(fields.indexOf(field)), field.type(), pos, made),
                        pos)));
        return steps.block();
      }
    }
    return super.stmt(stmt);
  }

  @Override
  public Expr expr(Expr expr) {
    if (expr instanceof Expr.Apply apply
        && apply.op() instanceof Op.Field field
        && apply.operand(0).equals(self.read())) {
      return new Expr.Read(fields.get(field.index()).variable(), apply.type());
    }
    return expr.equals(self.read()) ? whole() : super.expr(expr);
  }

  private Expr.Apply whole() {
    return new Expr.Apply(Op.Simple.NEW_STRUCT, List.copyOf(fields), record, pos);
  }
}
