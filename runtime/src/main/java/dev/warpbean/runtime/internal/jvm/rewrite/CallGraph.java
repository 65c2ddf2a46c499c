package dev.warpbean.runtime.internal.jvm.rewrite;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** The methods that a kernel reaches, and which of them wait or must otherwise change. */
final class CallGraph {
  private final Receivers receivers;

  /** The methods with accesses that the race detector should see, and cannot. */
  private final List<Method> unwatched = new ArrayList<>();

  /** The holders of the untraced lambdas that may lead to a limit. */
  private final Set<String> limitedLambdas = new LinkedHashSet<>();

  private final ClassFiles files;
  private final Limiting limiting;
  private final boolean watches;
  private final List<Method> methods = new ArrayList<>();
  private final List<VirtualCall> virtualCalls = new ArrayList<>();
  private int scanned;
  private boolean launchesChildren;

  /** Knows how many of the receivers it has looked at. */
  private static final class VirtualCall {
    final Call call;
    final MethodInsnNode instruction;
    int classes;
    int lambdas;

    VirtualCall(Call call, MethodInsnNode instruction) {
      this.call = call;
      this.instruction = instruction;
    }
  }

  CallGraph(ClassFiles files, Limiting limiting, boolean watches) {
    this.files = files;
    this.limiting = limiting;
    this.watches = watches;
    this.receivers = new Receivers(files);
  }

  boolean launchesChildren() {
    return launchesChildren;
  }

  /** Adds a method of the launcher's, and all that it reaches. */
  void exploreEntry(Method entry)
      throws AnalyzerException, IllegalAccessException, RewriteException {
    if (entry.obstacle != null) {
      throw new RewriteException(entry + " cannot be copied, as " + entry.obstacle, null);
    }
    explore(entry);
    if (!virtualCalls.isEmpty()) {
      addTypesFromHost(entry.owner);
      explore(entry);
    }
    if (!limiting.isEmpty()) {
      for (var holder : List.copyOf(receivers.untraced.entrySet())) {
        for (Class<?> maker : List.copyOf(holder.getValue())) {
          if (mayMakeLimitedLambda(maker)) {
            limitedLambdas.add(holder.getKey());
          }
        }
      }
    }
  }

  /** On a graph of its own, since this one is to have only what its kernel reaches. */
  private boolean mayMakeLimitedLambda(Class<?> maker)
      throws AnalyzerException, IllegalAccessException {
    ClassFiles ownFiles = files.afresh();
    ClassFile file = ownFiles.of(maker);
    if (file == null) {
      return true;
    }
    CallGraph graph = new CallGraph(ownFiles, limiting, false);
    for (MethodNode declared : file.outline.methods) {
      for (AbstractInsnNode at : file.read(declared).instructions) {
        if (at instanceof InvokeDynamicInsnNode lambda && Lambda.isMadeBy(lambda)) {
          Method body = new Lambda(file, lambda, null).method;
          graph.explore(body);
          if (body.limited) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** The code whose accesses the race detector does not hear of, each with the reason. */
  List<String> unwatched() {
    return withUnfollowed(unwatched, receivers.untraced.keySet());
  }

  /** The code that may have limits to keep to and is not copied, each with the reason. */
  List<String> unlimited() {
    return limiting.isEmpty()
        ? List.of()
        : withUnfollowed(
            methods.stream().filter(method -> method.limited && method.obstacle != null).toList(),
            limitedLambdas);
  }

  private List<String> withUnfollowed(List<Method> uncopied, Set<String> untraced) {
    List<String> places = new ArrayList<>();
    for (Method method : uncopied) {
      places.add(method + ", as " + method.obstacle);
    }
    for (String field : untraced) {
      places.add("the lambda in " + field + ", as it is not a static field's whole initialiser");
    }
    for (Class<?> type : files.missing) {
      places.add(type.getName() + ", as its loader gives no class file");
    }
    return places;
  }

  /** A generic record's arguments appear only where the launcher decodes it. */
  private void addTypesFromHost(ClassFile launcher) throws IllegalAccessException {
    for (String name : launcher.namedClasses()) {
      if (!name.startsWith("java/") && !name.startsWith(Names.RUNTIME)) {
        receivers.add(ClassFiles.load(name, launcher.type));
      }
    }
  }

  /** With the receivers that are known by now. */
  private void explore(Method root) throws AnalyzerException, IllegalAccessException {
    reach(root);
    do {
      while (scanned < methods.size()) {
        scan(methods.get(scanned++));
      }
      for (VirtualCall virtual : virtualCalls) {
        addTargets(virtual);
      }
    } while (scanned < methods.size());
    boolean news;
    do {
      news = false;
      for (int i = methods.size() - 1; i >= 0; i--) {
        news |= learnFromCallees(methods.get(i));
      }
    } while (news);
  }

  private void reach(Method method) {
    if (!method.reached) {
      method.reached = true;
      methods.add(method);
    }
  }

  private void scan(Method method) throws AnalyzerException, IllegalAccessException {
    if (method.obstacle == null && method.fillsObject()) {
      method.obstacle = obstacleInChain(method);
    }
    method.limited = limiting.concerns(method);
    Class<?> user = method.owner.type;
    boolean waits = false;
    boolean makesShared = false;
    boolean watched = false;
    for (AbstractInsnNode at = method.code.instructions.getFirst(); at != null; at = at.getNext()) {
      watched |= watches && Watching.concerns(method, at);
      if (at instanceof MethodInsnNode call) {
        launchesChildren |= Names.launchesChild(call);
        if (Names.isWait(call)) {
          waits = true;
        } else if (Names.makesSharedArray(call)) {
          makesShared = true;
        } else {
          addCall(method, call);
        }
      } else if (at instanceof InvokeDynamicInsnNode maker && Lambda.isMadeBy(maker)) {
        addLambda(method, at, receivers.addLambda(method, maker));
      } else if (at.getOpcode() == GETSTATIC) {
        addLambda(method, at, receivers.addStatic((FieldInsnNode) at, user));
      } else if (at instanceof TypeInsnNode type && !type.desc.contains(Names.GENERATED)) {
        receivers.add(ClassFiles.load(type.desc, user));
      }
    }
    if (method.obstacle == null) {
      method.waits = waits && !method.keepsItsThread;
      method.changes =
          waits || makesShared || watched || method.limited || Names.appliesOperators(method.owner);
    } else if (watched) {
      unwatched.add(method);
    }
  }

  /** A constructor's copy can go on only to another copy, all the way to Object. */
  private @Nullable String obstacleInChain(Method constructor) {
    MethodInsnNode chained = requireNonNull(Constructors.chainedCall(constructor.code));
    Class<?> type = ClassFiles.load(chained.owner, constructor.owner.type);
    if (type == Object.class) {
      return null;
    }
    ClassFile file = type == null ? null : files.of(type);
    Method next = file == null ? null : file.method(chained.name, chained.desc);
    return next != null && next.obstacle == null && obstacleInChain(next) == null
        ? null
        : "it calls a constructor that cannot be copied";
  }

  private void addLambda(Method maker, AbstractInsnNode at, @Nullable Lambda lambda) {
    if (lambda != null) {
      maker.lambdas.put(at, lambda);
      reach(lambda.method);
      reach(lambda.resumable);
    }
  }

  private void addCall(Method caller, MethodInsnNode instruction) {
    Class<?> owner = ClassFiles.load(instruction.owner, caller.owner.type);
    // On a GPU an exception is made by the host, so nothing in one waits, races or has a limit.
    if (owner == null || Throwable.class.isAssignableFrom(owner)) {
      return;
    }
    Method declared = files.method(owner, instruction.name, instruction.desc);
    Call call = new Call(owner, declared);
    caller.calls.put(instruction, call);
    if (instruction.getOpcode() != INVOKESTATIC
        && instruction.getOpcode() != INVOKESPECIAL
        && !Modifier.isFinal(owner.getModifiers())
        && (declared == null || !declared.is(ACC_PRIVATE | ACC_FINAL))) {
      virtualCalls.add(new VirtualCall(call, instruction));
    } else {
      addTarget(call, declared, null, null);
    }
  }

  private void addTargets(VirtualCall virtual) {
    Call call = virtual.call;
    String name = virtual.instruction.name;
    String descriptor = virtual.instruction.desc;
    while (virtual.classes < receivers.classes.size()) {
      Class<?> type = receivers.classes.get(virtual.classes++);
      ClassFile file = call.owner.isAssignableFrom(type) ? files.of(type) : null;
      if (file != null) {
        addTarget(call, files.method(type, name, descriptor), file, null);
      }
    }
    while (virtual.lambdas < receivers.lambdas.size()) {
      Lambda lambda = receivers.lambdas.get(virtual.lambdas++);
      Class<?> face = ClassFiles.load(lambda.face().getInternalName(), lambda.owner.type);
      if (face != null && call.owner.isAssignableFrom(face)) {
        boolean own =
            lambda.method.code.name.equals(name) && lambda.method.code.desc.equals(descriptor);
        addTarget(
            call, own ? lambda.resumable : files.method(face, name, descriptor), null, lambda);
      }
    }
  }

  private void addTarget(
      Call call, @Nullable Method method, @Nullable ClassFile type, @Nullable Lambda lambda) {
    if (method != null) {
      call.targets.add(new Call.Target(method, type, lambda));
      reach(method);
    }
  }

  private boolean learnFromCallees(Method method) {
    boolean waits = method.waits;
    boolean changes = method.changes;
    boolean limited = method.limited;
    for (Call call : method.calls.values()) {
      for (Call.Target target : call.targets) {
        waits |= target.method().waits;
        changes |= target.method().changes;
        limited |= target.method().limited && target.method().obstacle == null;
      }
    }
    for (Lambda lambda : method.lambdas.values()) {
      changes |= lambda.resumable.changes;
      limited |= lambda.resumable.limited;
    }
    boolean news = limited != method.limited;
    method.limited = limited;
    if (method.obstacle != null) {
      if (watches && changes && !unwatched.contains(method)) {
        unwatched.add(method);
      }
      return news;
    }
    waits &= !method.keepsItsThread;
    news |= waits != method.waits || changes != method.changes;
    method.waits = waits;
    method.changes = changes;
    return news;
  }
}
