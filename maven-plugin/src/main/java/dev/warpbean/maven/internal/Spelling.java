package dev.warpbean.maven.internal;

/** How a message writes a setting and a place in a file, for whatever runs the nvcc step. */
public enum Spelling {
  MAVEN,
  /** Gradle too, whose task passes the same arguments. */
  COMMAND_LINE;

  /** A setting as the subject of a sentence. */
  String name(String setting) {
    return (this == MAVEN ? "cuda." : "--") + setting;
  }

  /** A setting as it is passed to one build. */
  String argument(String setting) {
    return (this == MAVEN ? "-D" : "") + name(setting);
  }

  /** A setting as it stands in a build file. */
  String entry(String setting) {
    return this == MAVEN ? "<" + setting + ">" : name(setting);
  }

  /** The same with its value. */
  String entry(String setting, String value) {
    return this == MAVEN
        ? entry(setting) + value + "</" + setting + ">"
        : name(setting) + "=" + value;
  }

  /** What holds one argument for nvcc. */
  String oneOption() {
    return entry(this == MAVEN ? "option" : "options");
  }

  /** The entry that passes this argument to nvcc. */
  String option(String value) {
    return entry("options", this == MAVEN ? entry("option", value) : value);
  }

  String cleanBuild() {
    return this == MAVEN ? "run `mvn clean`" : "make a clean build";
  }

  /** As javac's own messages begin there, which IDEs turn into links. */
  String place(String file, String line, String column) {
    return file
        + (this == MAVEN ? ":[" + line + "," + column + "]" : ":" + line + ":" + column + ":");
  }
}
