package dev.warpbean.processor.internal.emit;

import dev.warpbean.processor.internal.bytecode.Substitutes;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Numbers the places that can fault or print, from 1, and describes them for the manifest. */
final class Sites {
  private final Map<String, String> entries = new TreeMap<>();
  private final Map<List<Object>, Integer> usersCalls = new HashMap<>();
  private final Map<List<Object>, Integer> jdkCalls = new HashMap<>();

  private int count;

  Map<String, String> entries() {
    return entries;
  }

  /** Numbers a call from the user's code into a library, from 1. */
  int usersCall(MethodRef function, Pos pos) {
    return number(usersCalls, "call.", function, pos);
  }

  /** The same for a library's call into the JDK. */
  int jdkCall(MethodRef function, Pos pos) {
    return number(jdkCalls, "jdkCall.", function, pos);
  }

  /** Ends the numbering. Gives the C++ constants by which the calls' numbers are multiplied. */
  List<String> finish() {
    entries.put("site.count", Integer.toString(count));
    entries.put("call.count", Integer.toString(usersCalls.size()));
    long both = count * (usersCalls.size() + 1L);
    // A report has an int for it all. The calls into the JDK are the least to lose.
    long ways = both * (jdkCalls.size() + 1) <= Integer.MAX_VALUE ? both : 0;
    return usersCalls.isEmpty()
        ? List.of()
        : List.of(
            "constexpr int "
                + Unit.SITES
                + " = "
                + count
                + (jdkCalls.isEmpty()
                    ? ""
                    : ", " + Unit.WAYS + " = " + both + ", " + Unit.JDK + " = " + ways)
                + ";");
  }

  private int number(Map<List<Object>, Integer> calls, String key, MethodRef function, Pos pos) {
    return calls.computeIfAbsent(
        List.of(function.original(), pos),
        absent -> {
          place(key + (calls.size() + 1) + ".", function, pos);
          return calls.size() + 1;
        });
  }

  private void place(String key, MethodRef function, Pos pos) {
    entries.put(key + "class", function.owner());
    entries.put(key + "method", function.name());
    entries.put(key + "file", pos.file());
    entries.put(key + "line", Integer.toString(pos.line()));
  }

  /** The device reports the index and the length. */
  int index(Type array, MethodRef function, Pos pos) {
    boolean span = array instanceof Type.Span;
    Op.HostCall call =
        Op.HostCall.throwing(
            span ? IndexOutOfBoundsException.class : ArrayIndexOutOfBoundsException.class,
            List.of(
                new Op.Text("Index "),
                new Op.Value(),
                new Op.Text(" out of bounds for length "),
                new Op.Value()));
    return add(
        call,
        Collections.nCopies(2, span ? Type.Primitive.LONG : Type.Primitive.INT),
        function,
        pos);
  }

  int division(MethodRef function, Pos pos) {
    return add(
        Op.HostCall.throwing(ArithmeticException.class, List.of(new Op.Text("/ by zero"))),
        List.of(),
        function,
        pos);
  }

  /** The device reports the depth that was allowed. */
  int overflow(MethodRef function, Pos pos) {
    return add(
        Op.HostCall.throwing(
            StackOverflowError.class,
            List.of(
                new Op.Text("More than "),
                new Op.Value(),
                new Op.Text(" calls of recursive methods are in progress. Raise callDepth."))),
        List.of(Type.Primitive.INT),
        function,
        pos);
  }

  int add(Op.HostCall call, List<Type> values, MethodRef function, Pos pos) {
    String site = "site." + ++count + ".";
    entries.put(site + "action", call.action().name().toLowerCase(Locale.ROOT));
    entries.put(site + "target", call.target());
    entries.put(site + "descriptor", call.descriptor());
    // What stands in for a method of the JDK has no place that would mean anything to a user.
    if (!pos.file().equals(Substitutes.FILE)) {
      place(site, function, pos);
    }

    entries.put(site + "values", Integer.toString(values.size()));
    entries.put(site + "argument.count", Integer.toString(call.arguments().size()));
    Iterator<Type> types = values.iterator();
    for (int argument = 0; argument < call.arguments().size(); argument++) {
      List<Op.Piece> pieces = call.arguments().get(argument);
      String prefix = site + "argument." + argument + ".piece.";
      entries.put(prefix + "count", Integer.toString(pieces.size()));
      for (int piece = 0; piece < pieces.size(); piece++) {
        describe(pieces.get(piece), prefix + piece + ".", types);
      }
    }
    return count;
  }

  private void describe(Op.Piece piece, String prefix, Iterator<Type> types) {
    if (piece instanceof Op.Text text) {
      entries.put(prefix + "text", text.text());
    } else if (piece instanceof Op.Deferred step) {
      entries.put(prefix + "step", step.step().name());
      entries.put(prefix + "operands", Integer.toString(step.operands()));
      Map.of("class", step.owner(), "name", step.name(), "descriptor", step.descriptor())
          .forEach(
              (key, text) ->
                  entries.compute(prefix + key, (same, old) -> text.isEmpty() ? null : text));
    } else if (piece instanceof Op.Choice choice) {
      types.next();
      for (int i = 0; i < choice.texts().size(); i++) {
        entries.put(prefix + "choice." + i, choice.texts().get(i));
      }
    } else {
      entries.put(prefix + "type", types.next().label());
    }
  }
}
