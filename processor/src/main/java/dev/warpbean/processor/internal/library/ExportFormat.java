package dev.warpbean.processor.internal.library;

/**
 * What the writer and the reader of exports share; docs/formats.md describes the bytes. A stored
 * name, and the order of a node's parts, never change: they are not those of today's IR.
 */
public final class ExportFormat {
  static final int VERSION = 2;
  static final String ENDING = ".gpu";

  static final int NULL = 0;
  static final int TEXT = 1;
  static final int INT = 2;
  static final int LONG = 3;
  static final int BOOLEAN = 4;
  static final int LIST = 5;
  static final int CONSTANT = 6;
  static final int NODE = 7;

  private ExportFormat() {}

  /**
   * Beside the class file: in a jar, javac cannot see a folder such as META-INF that is no package.
   */
  public static String resource(String binaryName) {
    return binaryName.replace('.', '/') + ENDING;
  }
}
