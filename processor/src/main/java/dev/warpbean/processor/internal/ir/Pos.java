package dev.warpbean.processor.internal.ir;

/** A file's name and a line in it, or 0. The source front end also knows each instance's tree. */
public record Pos(String file, int line) {
  @Override
  public String toString() {
    return line > 0 ? file + ":" + line : file;
  }
}
