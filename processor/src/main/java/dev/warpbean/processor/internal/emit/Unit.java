package dev.warpbean.processor.internal.emit;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.bytecode.Substitutes;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.passes.Needs;
import dev.warpbean.processor.internal.passes.Passes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What the functions of one {@code .cu} file share: names, includes, declarations and sites. */
final class Unit {
  /** The parameter by which a library's function knows which of the user's calls has led to it. */
  static final String CALL = "wb_call";

  /** The number of sites, by which a call's number is multiplied. */
  static final String SITES = "wb_sites";

  /**
   * Above all that a site and a user's call give; and that again, as a factor for a call into the
   * JDK.
   */
  static final String WAYS = "wb_ways";

  static final String JDK = "wb_jdk";

  final Passes.Result code;
  final Names names = new Names();
  final CppTypes types = new CppTypes(this);
  final Sites sites = new Sites();
  final Statics statics = new Statics(this);
  final Set<String> includes = new LinkedHashSet<>(List.of("warpbean/core.cuh"));
  final Map<MethodRef, String> functionNames = new HashMap<>();
  final Set<MethodRef> recursive;

  /** Those of them that give the depth back with their result. */
  final Set<MethodRef> returningDepth;

  private final Predicate<Pos> isUsers;
  private final Set<MethodRef> entries;
  private final List<String> declarations = new ArrayList<>();
  private final Map<Object, String> globals = new HashMap<>();

  Unit(Passes.Result code, Predicate<Pos> isUsers) {
    this.isUsers = isUsers;
    this.entries = Set.copyOf(code.program().entries());
    this.code = code;
    this.recursive = code.program().recursive();
    TailCalls tailCalls = new TailCalls(recursive);
    this.returningDepth =
        recursive.stream()
            .filter(ref -> !tailCalls.areIn(code.program().function(ref)))
            .collect(Collectors.toSet());
  }

  void declare(String declaration) {
    declarations.add(declaration);
  }

  List<String> declarations() {
    return declarations;
  }

  /** The name of the global for {@code key}, which {@code declaration} writes on first use. */
  String global(Object key, String wanted, UnaryOperator<String> declaration) {
    String name = globals.get(key);
    if (name == null) {
      name = names.global(wanted);
      globals.put(key, name);
      declare(declaration.apply(name));
    }
    return name;
  }

  String functionName(MethodRef function) {
    return requireNonNull(functionNames.get(function));
  }

  boolean takesThread(MethodRef function) {
    return code.effects().of(function).usesThread();
  }

  boolean takesCall(MethodRef function) {
    return takesThread(function)
        && !entries.contains(function)
        && !isUsers.test(code.program().function(function).pos());
  }

  /** What {@code function} reports for a fault at its site. */
  Code site(int number, MethodRef function) {
    return takesCall(function)
        ? new Code(CALL + " + " + number, Code.Binding.CONDITIONAL)
        : Code.primary(Integer.toString(number));
  }

  /** What {@code caller} passes to a library's function. */
  Code call(MethodRef caller, MethodRef callee, Pos pos) {
    if (!takesCall(caller)) {
      return new Code(sites.usersCall(caller, pos) + " * " + SITES, Code.Binding.CONDITIONAL);
    }
    return isJdk(callee) && !isJdk(caller)
        ? new Code(
            CALL + " % " + WAYS + " + " + sites.jdkCall(caller, pos) + " * " + JDK,
            Code.Binding.CONDITIONAL)
        : Code.primary(CALL);
  }

  private static boolean isJdk(MethodRef function) {
    return ClassPath.isJdk(function.owner()) || Substitutes.isOne(function.owner());
  }

  Needs needs(MethodRef entry) {
    return requireNonNull(code.needs().get(entry));
  }

  /** The storage of a shared array, or of an intrinsic's scratch memory. */
  String shared(Expr.Apply apply) {
    includes.add("warpbean/arrays.cuh");
    Op.SharedArray array =
        apply.op() instanceof Op.SharedArray own
            ? own
            : new Op.SharedArray("scratch", "", List.of(((Op.Intrinsic) apply.op()).scratch()));
    Type element =
        apply.op() instanceof Op.SharedArray ? apply.type().parts().get(0) : apply.type();
    return global(
        Needs.sharedKey(apply),
        array.name() + "_shared",
        name ->
            "static __shared__ wb::SharedStorage<"
                + types.name(element)
                + ", "
                + capacity(array.sizes())
                + "> "
                + name
                + ";");
  }

  /** At least one element, where a failed bounds check can go. */
  static long capacity(List<Integer> sizes) {
    return Math.max(1, sizes.stream().mapToLong(size -> size).reduce(1, (a, b) -> a * b));
  }
}
