package dev.warpbean.processor.internal.diagnostics;

import dev.warpbean.processor.internal.ir.Pos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.Messager;
import javax.lang.model.element.Element;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Prints diagnostics, each once, and counts them so that nothing is written after an error.
 *
 * <p>Those about method bodies are held until {@link #release}, because in code with Java errors
 * they would only be follow-on errors.
 */
public final class Reporter {
  /** The sources of this compilation. */
  public interface Locator {
    boolean has(Pos pos);

    /** Prints an error at a position that it has. */
    void printAt(Pos pos, String message);
  }

  private final @Nullable Messager messager;
  private final @Nullable Locator locator;
  private final IdentityHashMap<Pos, Set<Problem>> printed = new IdentityHashMap<>();
  private final List<Runnable> held = new ArrayList<>();
  private int errors;
  private int errorsInLibraries;
  private boolean printedError;
  private @Nullable Route leftToJavac;

  public Reporter(@Nullable Messager messager, @Nullable Locator locator) {
    this.messager = messager;
    this.locator = locator;
  }

  /** Only counts. */
  public static Reporter silent() {
    return new Reporter(null, null);
  }

  public int errors() {
    return errors;
  }

  public int errorsInLibraries() {
    return errorsInLibraries;
  }

  public void error(Problem problem, Element element, Object... details) {
    errors++;
    printedError = true;
    print(Diagnostic.Kind.ERROR, problem.message(Problem.strings(details), ""), element);
  }

  public void warning(Problem problem, Element element) {
    print(Diagnostic.Kind.WARNING, problem.message(List.of(), ""), element);
  }

  /** Not a warning, so that advice fails no build that has {@code -Werror}. */
  public void note(Problem problem, Element element, Object... details) {
    print(Diagnostic.Kind.NOTE, problem.message(Problem.strings(details), ""), element);
  }

  /** A note on the whole compilation. */
  public void note(Problem problem) {
    print(Diagnostic.Kind.NOTE, problem.message(List.of(), ""), null);
  }

  /** Runs {@code step}. An exception that reached javac would be shown as javac's own bug. */
  public void guard(Element subject, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | StackOverflowError e) {
      errors++;
      held.add(() -> crashed(subject, e));
    }
  }

  private void crashed(Element subject, Throwable e) {
    List<StackTraceElement> frames = Arrays.asList(e.getStackTrace());
    // javac's own reader does not check all that it reads, and does not say which file it was at.
    if (frames.stream()
        .anyMatch(frame -> frame.getClassName().equals("com.sun.tools.javac.jvm.ClassReader"))) {
      error(
          Problem.BAD_CLASS_FILE,
          subject,
          "a class that " + subject + " uses",
          "is damaged, and javac fails on it (" + e + ")",
          "Fetch or build the libraries again. With -verbose, the last file that javac loads is the"
              + " one.");
    } else {
      error(
          Problem.INTERNAL,
          subject,
          e + " in " + subject + " at " + frames.stream().limit(6).toList());
    }
  }

  /** Counts an error that javac reports itself. */
  public void leaveToJavac(Route route) {
    errors++;
    leftToJavac = route;
  }

  /** Prints what is held, if the build has already failed through an error of this reporter. */
  public void releaseIfFailed() {
    if (printedError) {
      printHeld();
    }
  }

  /** Prints what is held, now that javac has found nothing wrong. */
  public void release() {
    if (leftToJavac != null) {
      error(
          Problem.INTERNAL.at(leftToJavac.pos(), "it took a method for one with Java errors"),
          leftToJavac);
    }
    printHeld();
  }

  public void error(Refusal refusal, Route route) {
    errors++;
    errorsInLibraries += locator == null || locator.has(refusal.pos) ? 0 : 1;
    held.add(() -> printOnce(refusal, route));
  }

  private void printHeld() {
    held.forEach(Runnable::run);
    held.clear();
  }

  private void printOnce(Refusal refusal, Route route) {
    if (locator == null) {
      return;
    } else if (locator.has(refusal.pos)) {
      if (printedAt(refusal.pos).add(refusal.problem)) {
        locator.printAt(refusal.pos, refusal.problem.message(refusal.details, route.describe()));
      }
      return;
    }
    String message =
        refusal.problem.messageForLibrary(
            refusal.details, route.describe() + ", at " + refusal.pos);
    Route call = route;
    while (call != null && !locator.has(call.pos())) {
      call = call.caller();
    }
    if (call == null) {
      print(Diagnostic.Kind.ERROR, message, null);
    } else if (printedAt(call.pos()).isEmpty()) {
      // The user cannot mend a library, so one reason for each call is enough.
      printedAt(call.pos()).add(refusal.problem);
      // What stops a list or a stream first, deep inside the JDK, says nothing of the cause.
      locator.printAt(
          call.pos(),
          route
              .intoCollection(call)
              .map(way -> Problem.COLLECTION.message(List.of(way.label()), way.describe()))
              .orElse(message));
    }
  }

  private Set<Problem> printedAt(Pos pos) {
    return printed.computeIfAbsent(pos, absent -> EnumSet.noneOf(Problem.class));
  }

  private void print(Diagnostic.Kind kind, String message, @Nullable Element element) {
    if (messager != null) {
      messager.printMessage(kind, message, element);
    }
  }
}
