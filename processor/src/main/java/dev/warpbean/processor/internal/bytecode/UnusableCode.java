package dev.warpbean.processor.internal.bytecode;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.library.Library;

/** What a class file asks for cannot be had. Thrown to where a place can be blamed for it. */
@SuppressWarnings("serial") // It never leaves the processor.
final class UnusableCode extends RuntimeException {
  final Library.Unusable reason;

  UnusableCode(Problem problem, Object... details) {
    super(problem.id(), null, false, false);
    this.reason = Library.Unusable.of(problem, details);
  }

  static UnusableCode damaged(String className, Object how) {
    return new UnusableCode(
        Problem.BAD_CLASS_FILE,
        Descriptors.className(className),
        "is damaged (" + how + ")",
        "Fetch or build that library again.");
  }

  static UnusableCode lacking(String className, String member) {
    return new UnusableCode(
        Problem.BAD_CLASS_FILE,
        Descriptors.className(className),
        "has no " + member + ", which another class uses",
        "Put matching versions of these libraries on the class path.");
  }
}
