package dev.warpbean.benchmarks;

/** What a group of rows measures. */
enum Group {
  TUNING_CHECKS_ON("Tuning set, checks on", Kind.SPEED),
  TUNING_CHECKS_OFF("Tuning set, checks off", Kind.SPEED),
  HELD_OUT_CHECKS_ON("Held-out set, checks on", Kind.UNLISTED_SPEED),
  HELD_OUT_CHECKS_OFF("Held-out set, checks off", Kind.UNLISTED_SPEED),
  TUNING_FROM_JAR("Tuning set, from a jar", Kind.SPEED),
  HELD_OUT_FROM_JAR("Held-out set, from a jar", Kind.UNLISTED_SPEED),
  BLOCKS("No declared block", Kind.SPEED),
  ABSTRACTIONS("Records, generics and lambdas", Kind.SPEED),
  OBJECTS("Classes, sealed types and recursion", Kind.SPEED),
  BROADCASTS("Maps with a broadcast row", Kind.SPEED),
  LIBRARIES("Against libraries", Kind.SPEED),
  TILES("Tiles", Kind.SPEED),
  LLAMA("Llama 3.2 1B's shapes", Kind.SPEED),
  ALGORITHMS("Algorithms", Kind.SPEED),
  WITHIN_READS("Algorithms, in reads of their input", Kind.COST),
  AXES("Sums along an axis", Kind.SPEED),
  FUSED_AXES("Sums along an axis, fused with a broadcast row", Kind.SPEED),
  HOST("On the host", Kind.COST),
  COPIES("Copies", Kind.SPEED),
  RECORD_COPIES("Copies of records", Kind.COST),
  JVM("The JVM backend", Kind.COST),
  RACES("The race detector", Kind.COST),
  JAVAC("In javac", Kind.COST);

  enum Kind {
    /** The rival's time over ours. */
    SPEED,
    /** A speed whose rows are only in the JSON file, so that nobody tunes for them by accident. */
    UNLISTED_SPEED,
    /** Our time over the rival's. */
    COST
  }

  final String title;
  final Kind kind;

  Group(String title, Kind kind) {
    this.title = title;
    this.kind = kind;
  }
}
