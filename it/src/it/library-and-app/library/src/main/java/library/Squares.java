package library;

/** Not exported for kernels, and in a package that the module does not open. */
public class Squares {
  private static final int[] TABLE = new int[8];

  static {
    for (int i = 0; i < TABLE.length; i++) {
      TABLE[i] = i * i + 30000;
    }
  }

  public static int of(int x) {
    return TABLE[x];
  }
}
