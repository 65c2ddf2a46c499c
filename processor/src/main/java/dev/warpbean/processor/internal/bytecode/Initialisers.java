package dev.warpbean.processor.internal.bytecode;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.tree.ClassNode;

/**
 * Works out what static initialisers leave in their fields, without running them. Only the JDK's
 * classes hide their fields from the runtime, but for all it says which class and shape a value
 * has.
 */
final class Initialisers {
  static final String METHOD = "<clinit>";

  final ClassFiles classes;
  final Members members;
  private final Map<ClassNode, Evaluator> evaluators = new HashMap<>();
  private final Deque<Evaluator> running = new ArrayDeque<>();
  private final Set<Members.Method> verified = new HashSet<>();

  /**
   * @param certain false if the value may depend on the order in which classes are initialised
   */
  record Outcome(Value value, boolean certain) {}

  Initialisers(ClassFiles classes, Members members) {
    this.classes = classes;
    this.members = members;
  }

  Outcome of(Members.Field field) {
    String owner = field.owner().name;
    if (owner.equals("java/lang/System")
        || owner.equals("java/lang/String")
        || owner.startsWith("jdk/internal/misc/")) {
      // The JVM itself assigns these.
      return new Outcome(Value.unknown(field.node().desc), true);
    }
    Evaluator evaluator = evaluator(field.owner());
    if (running.contains(evaluator)) {
      // What classes see of each other in a cycle depends on which is used first.
      running.forEach(Evaluator::doubtUnlessJdk);
      return new Outcome(Value.unknown(field.node().desc), true);
    }
    return evaluator.outcome(field);
  }

  void verify(Members.Method method) {
    if (!verified.contains(method)) {
      Verification.of(method);
      verified.add(method);
    }
  }

  private Evaluator evaluator(ClassNode type) {
    Evaluator evaluator = evaluators.get(type);
    if (evaluator == null) {
      evaluator = new Evaluator(this, type);
      evaluators.put(type, evaluator);
      running.push(evaluator);
      evaluator.run();
      running.pop();
    }
    return evaluator;
  }
}
