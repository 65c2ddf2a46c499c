package dev.warpbean.processor.internal.ir;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The placeholders in bound C++ code. */
public final class Template {
  /**
   * Groups: an array operand and its index, for an element or a run; a plain operand; or a name.
   */
  public static final Pattern PLACEHOLDER =
      Pattern.compile(
          "\\$([0-9]{1,3})\\[\\$([0-9]{1,3})(?:\\.\\.)?\\]|\\$([0-9]{1,3})|\\$(\\$|[a-z]*)");

  private static final Pattern CALL = Pattern.compile("[\\w:]+(<[\\w$, ]+>)?\\([^()?&|=]*\\)");

  private Template() {}

  public static boolean isStatements(String code) {
    return code.endsWith(";") || code.endsWith("}");
  }

  public static boolean indexes(String code) {
    return code.contains("[$")
        && PLACEHOLDER.matcher(code).results().anyMatch(match -> match.group(1) != null);
  }

  /** Whether the placeholder is the 16 bytes from an element on. */
  public static boolean isRun(MatchResult placeholder) {
    return placeholder.group().endsWith("..]");
  }

  public static boolean mentions(String code, String name) {
    return code.contains(name)
        && PLACEHOLDER.matcher(code).results().anyMatch(match -> name.equals(match.group(4)));
  }

  /** The operands that the code uses, in its order and with repeats. */
  public static List<Integer> operands(String code) {
    return PLACEHOLDER
        .matcher(code)
        .results()
        .flatMap(match -> Arrays.asList(match.group(1), match.group(2), match.group(3)).stream())
        .filter(Objects::nonNull)
        .map(Integer::valueOf)
        .toList();
  }

  /** Whether each operand is evaluated once, before the code does anything. */
  public static boolean evaluatesLikeCall(String code, int operandCount) {
    return isStatements(code)
        || (CALL.matcher(code).matches()
            && operands(code).stream()
                .sorted()
                .toList()
                .equals(IntStream.range(0, operandCount).boxed().toList()));
  }
}
