package dev.warpbean.maven.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a fatbin holds: machine code as {@code sm_NN}, and PTX as {@code compute_NN}. */
public record Architectures(List<String> targets) {
  public static final String ALL_MAJOR = "all-major";

  /** Warp matching and independent thread scheduling start with Volta. */
  private static final int OLDEST = 70;

  private static final Pattern TARGET = Pattern.compile("(sm|compute)_([0-9]{2,3})([af]?)");

  /** The first architecture with each suffix: for its own cards only, and for its family. */
  private static final Map<String, Integer> FIRST_WITH = Map.of("", OLDEST, "a", 90, "f", 100);

  /** {@code known} is what nvcc lists, as {@code sm_NN}. */
  public static Architectures parse(String setting, List<String> known) throws BuildException {
    List<Integer> usable =
        known.stream()
            .map(TARGET::matcher)
            .filter(Matcher::matches)
            .map(target -> Integer.valueOf(target.group(2)))
            .filter(number -> number >= OLDEST)
            .sorted()
            .distinct()
            .toList();
    Set<String> targets = new LinkedHashSet<>();
    for (String item : setting.strip().split("[,\\s]+", -1)) {
      Matcher target = TARGET.matcher(item);
      if (item.equals(ALL_MAJOR)) {
        targets.addAll(allMajor(usable));
      } else if (target.matches()
          && usable.contains(Integer.valueOf(target.group(2)))
          && exists(target.group(2), target.group(3))) {
        targets.add(item);
      } else {
        throw new BuildException(
            "cuda.architectures has \""
                + item
                + "\", which this nvcc cannot build. Use "
                + ALL_MAJOR
                + ", or sm_NN or compute_NN with NN among "
                + usable
                + ". NN may have an a after it from 90 on, and an f from 100 on.");
      }
    }
    return new Architectures(List.copyOf(targets));
  }

  private static boolean exists(String number, String suffix) {
    return value(number) >= requireNonNull(FIRST_WITH.get(suffix));
  }

  /** Machine code also runs on the later minor versions of its major one. */
  private static List<String> allMajor(List<Integer> usable) {
    Map<Integer, Integer> oldestOfMajor = new TreeMap<>();
    usable.forEach(number -> oldestOfMajor.putIfAbsent(number / 10, number));
    List<String> targets = new ArrayList<>();
    oldestOfMajor.values().forEach(number -> targets.add("sm_" + number));
    targets.add("compute_" + Collections.max(oldestOfMajor.values()));
    return targets;
  }

  /** Machine code in place of PTX, which the device linker drops. */
  Architectures asMachineCode() {
    return new Architectures(
        targets.stream().map(target -> target.replace("compute_", "sm_")).distinct().toList());
  }

  /** Such as {@code 90} or {@code 90a}. */
  static String number(String target) {
    return target.substring(target.indexOf('_') + 1);
  }

  /** Each needs PTX of its own. */
  List<String> numbers() {
    return targets.stream().map(Architectures::number).distinct().toList();
  }

  static List<String> newerThan(String number, List<String> known) {
    return known.stream()
        .map(Architectures::number)
        .filter(other -> value(other) > value(number))
        .sorted(Comparator.comparingInt(Architectures::value))
        .toList();
  }

  /** Such as {@code 90a}, which has instructions that no other architecture has. */
  static List<String> specificFrom(String number, List<String> known) {
    return newerThan(String.valueOf(value(number) - 1), known).stream()
        .filter(other -> exists(other, "a"))
        .map(other -> value(other) + "a")
        .distinct()
        .toList();
  }

  /** As a setting, with {@code oldest} in place of all before it. */
  String from(String oldest) {
    Set<String> kept = new LinkedHashSet<>(List.of("sm_" + oldest));
    targets.stream().filter(target -> value(number(target)) >= value(oldest)).forEach(kept::add);
    return String.join(",", kept);
  }

  private static int value(String number) {
    return Integer.parseInt(number.replaceFirst("[a-z]$", ""));
  }

  @Override
  public String toString() {
    return String.join(", ", targets);
  }
}
