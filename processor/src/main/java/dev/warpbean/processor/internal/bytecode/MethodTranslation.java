package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.NEW;

import dev.warpbean.processor.internal.builtins.KnownCalls;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Turns one method's bytecode into a function, and holds what its steps share. Each instruction
 * that a GPU cannot run becomes an {@link Op.Refused}.
 */
final class MethodTranslation {
  static final String TEMPORARY = "t";

  private static final int MOST_NESTED_LAMBDAS = 32;

  final Members.Method method;
  final ClassFiles classes;
  final Members members;
  final ClassTypes types;
  final ConstantFields constants;
  final Declarations declarations;
  final KnownCalls knownCalls;
  final IntSupplier ids;
  final HostForms hostForms = new HostForms(this);
  final Hints hints;

  /** All but the parameters, with their types. {@link Scoping} declares them. */
  final Map<Var, Type> variables = new LinkedHashMap<>();

  /** Those that hold a value of the stack. */
  final Set<Var> temporaries = new HashSet<>();

  /** Those that keep their value while the stack holds a read of them. */
  final Set<Var> steady = new HashSet<>();

  /** Those that a lambda reads, where no rewriting reaches. */
  final Set<Var> captured = new HashSet<>();

  private final BytecodeLibrary library;
  private final int depth;
  private final Frame<BasicValue>[] frames;
  private final int[] lines;
  private final Set<Pos> cold = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Integer, Function.Parameter> parameters = new TreeMap<>();

  MethodTranslation(BytecodeLibrary library, Members.Method method) {
    this(library, method, new AtomicInteger()::incrementAndGet, 0);
  }

  MethodTranslation(BytecodeLibrary library, Members.Method method, IntSupplier ids, int depth) {
    this.library = library;
    this.method = method;
    this.classes = library.classes;
    this.members = library.members;
    this.types = library.types;
    this.constants = library.constants;
    this.declarations = library.declarations;
    this.knownCalls = new KnownCalls(declarations);
    this.ids = ids;
    this.depth = depth;
    this.frames = Verification.of(method);
    this.hints = new Hints(method.code());
    this.lines = new int[frames.length];
    for (int i = 0; i < lines.length; i++) {
      lines[i] =
          method.code().instructions.get(i) instanceof LineNumberNode line
              ? line.line
              : i == 0 ? 0 : lines[i - 1];
    }
  }

  /** For a lambda's body, whose variables must differ from those here. */
  MethodTranslation nested(Members.Method body) {
    if (depth == MOST_NESTED_LAMBDAS) {
      throw new UnusableCode(
          Problem.TOO_COMPLEX, "The nesting of these lambdas", MOST_NESTED_LAMBDAS + " levels");
    }
    return new MethodTranslation(library, body, ids, depth + 1);
  }

  Function function() {
    Pos pos =
        pos(method.owner(), Arrays.stream(lines).filter(line -> line > 0).findFirst().orElse(0));
    declareParameters();
    FlowGraph graph = new FlowGraph(method.code().instructions, pos);
    graph.entry.statements.addAll(prologue(pos));
    Locals locals = new Locals(this, graph, parameters);
    parameters.values().stream()
        .filter(parameter -> !locals.isAssigned(parameter))
        .forEach(parameter -> steady.add(parameter.variable()));
    StackFlow.translate(this, graph, locals);
    Reductions.apply(this, graph);
    List<Stmt> body = Jumps.tidy(Structure.of(graph, hints));
    body = Booleans.recover(body, this);
    body = HostSteps.apply(ColdPaths.apply(body, this), this, pos);
    body = Scoping.declare(hints.body(body), variables);
    return new Function(
        method.ref(),
        List.copyOf(parameters.values()),
        result(),
        body,
        pos,
        null,
        method.has(Annotated.NO_INLINE));
  }

  static Pos pos(ClassNode owner, int line) {
    if (Substitutes.isOne(Descriptors.className(owner.name))) {
      return new Pos(Substitutes.FILE, 0);
    }
    return new Pos(
        owner.sourceFile != null
            ? owner.sourceFile
            : owner.name.substring(owner.name.lastIndexOf('/') + 1) + ClassPath.CLASS,
        line);
  }

  /** A new instance, by which later steps know the instruction. */
  Pos pos(int index, boolean isCold) {
    Pos pos = pos(method.owner(), lines[index]);
    if (isCold) {
      cold.add(pos);
    }
    return pos;
  }

  /** Whether every way from that instruction ends in a {@code throw}. */
  boolean isCold(Pos instruction) {
    return cold.contains(instruction);
  }

  Type result() {
    return ClassTypes.declared(Descriptors.result(method.code().desc));
  }

  /** The type of the top of the stack, before that instruction. */
  Type onTop(int index) {
    return onStack(index, frames[index].getStackSize() - 1);
  }

  Type onStack(int index, int place) {
    return ClassTypes.declared(Verification.descriptor(frames[index].getStack(place)));
  }

  boolean isSelf(Expr value) {
    return !method.is(ACC_STATIC) && value.equals(requireNonNull(parameters.get(0)).read());
  }

  /** Not counting the handlers that javac adds for record patterns, and for locks. */
  boolean isInTry(int index) {
    return method.code().tryCatchBlocks.stream()
        .anyMatch(
            block ->
                Locals.covers(method.code().instructions, block.start, block.end, index)
                    && !wrapsForPattern(block)
                    && !(block.type == null && locksOnlyItself()));
  }

  /** An object never leaves its thread, so a lock that guards only its fields can go. */
  boolean locksOnlyItself() {
    return method.owner().name.equals("java/util/Random");
  }

  Expr.Read newVariable(String name, Type type) {
    Var variable = new Var(name, ids.getAsInt());
    variables.put(variable, type);
    return new Expr.Read(variable, type);
  }

  Expr.Read newTemporary(Type type) {
    Expr.Read temporary = newVariable(TEMPORARY, type);
    temporaries.add(temporary.variable());
    steady.add(temporary.variable());
    return temporary;
  }

  void capture(Function.Parameter variable) {
    variables.put(variable.variable(), variable.type());
    captured.add(variable.variable());
  }

  static Expr refused(Refusal refusal, List<Expr> operands, Type type) {
    return new Expr.Apply(new Op.Refused(refusal), List.copyOf(operands), type, refusal.pos());
  }

  Expr orRefused(List<Expr> operands, Type type, Pos pos, Supplier<Expr> translation) {
    try {
      return translation.get();
    } catch (UnusableCode e) {
      return refused(e.reason.at(pos), operands, type);
    } catch (Refusal refusal) {
      return refused(refusal, operands, type);
    }
  }

  private void declareParameters() {
    ClassNode owner = method.owner();
    int slot = 0;
    if (!method.is(ACC_STATIC)) {
      // On a device a constant with a body is of its enum's class.
      Type self =
          ClassFiles.isRecord(owner)
              ? types.record(owner)
              : ClassTypes.declared(Descriptors.of(types.enumOf(owner).orElse(owner).name));
      parameters.put(slot++, new Function.Parameter(new Var("self", ids.getAsInt()), self));
    }
    Iterator<String> components = RecordMembers.componentNames(method).iterator();
    for (String type : Descriptors.parameters(method.code().desc)) {
      String name = components.hasNext() ? components.next() : Locals.name(method.code(), slot, 0);
      parameters.put(
          slot, new Function.Parameter(new Var(name, ids.getAsInt()), ClassTypes.declared(type)));
      slot += Descriptors.words(type);
    }
  }

  private List<Stmt> prologue(Pos pos) {
    if (method.is(ACC_SYNCHRONIZED) && !locksOnlyItself()) {
      return List.of(
          new Stmt.Evaluate(
              refused(Problem.SYNCHRONIZED.at(pos), List.of(), Type.Primitive.VOID), pos));
    } else if (!method.code().name.equals(MethodRef.CONSTRUCTOR)
        || !ClassFiles.isInner(method.owner())
        || delegates()
        || parameters.size() < 2) {
      return List.of();
    }
    Op outer = new Op.SetMember(method.ref().owner(), types.outerField(method.owner()));
    return List.of(
        new Stmt.Evaluate(
            new Expr.Apply(
                outer,
                parameters.values().stream().limit(2).<Expr>map(Function.Parameter::read).toList(),
                Type.Primitive.VOID,
                pos),
            pos));
  }

  /**
   * Whether it calls {@code this(…)}: it has more calls of its class's constructors than objects.
   */
  private boolean delegates() {
    String own = method.owner().name;
    return Arrays.stream(method.code().instructions.toArray())
            .mapToInt(
                each ->
                    each instanceof MethodInsnNode call
                            && call.owner.equals(own)
                            && call.name.equals(MethodRef.CONSTRUCTOR)
                        ? 1
                        : each instanceof TypeInsnNode made
                                && made.getOpcode() == NEW
                                && made.desc.equals(own)
                            ? -1
                            : 0)
            .sum()
        > 0;
  }

  private static boolean wrapsForPattern(TryCatchBlockNode block) {
    AbstractInsnNode next = block.handler;
    while (next != null && (next.getOpcode() < 0 || next.getOpcode() == ASTORE)) {
      next = next.getNext();
    }
    return next instanceof TypeInsnNode made && made.desc.equals("java/lang/MatchException");
  }
}
