package dev.warpbean.processor.internal.library;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A source of functions whose type parameters are still open. */
public interface Library {
  /** An instance method's owner may be any type that has it; the code is the one that would run. */
  Lookup find(MethodRef ref);

  /** Whether what can change in the field's objects has been left out of its function. */
  default boolean leavesOutChanges(MethodRef field) {
    return false;
  }

  /**
   * The operand that a bound method's Java body always returns, if any. A receiver is the first.
   */
  default OptionalInt returnedOperand(MethodRef method) {
    return OptionalInt.empty();
  }

  /** Empty if the class is not to be had. */
  default Optional<Op.ClassInfo> describe(String className) {
    return find(MethodRef.description(className)) instanceof Found found
        ? Optional.of((Op.ClassInfo) Nodes.in(found.function().body()).applications().get(0).op())
        : Optional.empty();
  }

  sealed interface Lookup {}

  /**
   * The function exists.
   *
   * @param refusals what could not be translated; those parts of the function are invalid
   */
  record Found(Function function, List<Refusal> refusals) implements Lookup {}

  /** It exists, and cannot be used. */
  record Unusable(Problem problem, List<Object> details) implements Lookup {
    public static Unusable of(Problem problem, Object... details) {
      return new Unusable(problem, List.of(details));
    }

    public Refusal at(Pos pos) {
      return problem.at(pos, details.toArray());
    }
  }

  enum Absent implements Lookup {
    NO_CODE,
    ABSTRACT,
    /** The class keeps the method of {@code Object}. */
    OF_OBJECT,
    /** It has errors that javac reports. */
    BROKEN
  }
}
