package dev.warpbean.processor.internal.ir;

/** A Java file's name and a line in it. The front end also knows each instance's tree. */
public record Pos(String file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
