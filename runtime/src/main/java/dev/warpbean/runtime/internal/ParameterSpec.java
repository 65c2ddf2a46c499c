package dev.warpbean.runtime.internal;

/**
 * One kernel parameter's entry in the manifest.
 *
 * @param layout of the value, or of an array's elements
 * @param rank 0 for a value and 1 for a span
 */
public record ParameterSpec(String name, Kind kind, String layout, int rank, boolean written) {
  public enum Kind {
    PRIMITIVE,
    RECORD,
    ARRAY,
    SPAN
  }

  static ParameterSpec read(Entries entries) {
    return new ParameterSpec(
        entries.text("name"),
        entries.parsed("kind", Kind::valueOf),
        entries.text("layout"),
        entries.number("rank"),
        entries.flag("written"));
  }

  public boolean isArray() {
    return rank > 0;
  }

  public String describe(String kernel) {
    return "Argument '" + name + "' of " + kernel;
  }
}
