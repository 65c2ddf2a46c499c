package library;

/** Plain Java, which a kernel of the application includes. */
public final class Steps {
  private Steps() {}

  public static int next(int x) {
    return x * 1001;
  }
}
