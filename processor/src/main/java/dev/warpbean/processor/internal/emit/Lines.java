package dev.warpbean.processor.internal.emit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpbean.processor.internal.ir.Pos;
import java.util.Locale;

/** Indented text, with a {@code #line} wherever the next line is not the next in the Java. */
final class Lines {
  private final StringBuilder text = new StringBuilder();
  private int depth;
  private String file = "";
  private int nextLine;

  void add(String line) {
    text.append(line.isEmpty() || line.startsWith("#") ? "" : "  ".repeat(depth))
        .append(line)
        .append('\n');
    nextLine += (int) line.chars().filter(letter -> letter == '\n').count() + 1;
  }

  void add(Pos pos, String line) {
    moveTo(pos);
    add(line);
  }

  void moveTo(Pos given) {
    // C++ has no line 0.
    Pos pos = given.line() > 0 ? given : new Pos(given.file(), 1);
    if (!file.equals(pos.file())) {
      text.append("#line ").append(pos.line()).append(' ').append(quoted(pos.file())).append('\n');
    } else if (nextLine != pos.line()) {
      text.append("#line ").append(pos.line()).append('\n');
    }
    file = pos.file();
    nextLine = pos.line();
  }

  void indented(Runnable inside) {
    depth++;
    inside.run();
    depth--;
  }

  @Override
  public String toString() {
    return text.toString();
  }

  private static String quoted(String name) {
    StringBuilder quoted = new StringBuilder("\"");
    for (byte letter : name.getBytes(UTF_8)) {
      boolean plain =
          letter >= ' ' && letter != '"' && letter != '\\' && letter != '?' && letter != 127;
      quoted.append(
          plain
              ? String.valueOf((char) letter)
              : String.format(Locale.ROOT, "\\%03o", letter & 0xFF));
    }
    return quoted.append('"').toString();
  }
}
