package dev.warpbean.maven.internal;

import java.util.ArrayList;
import java.util.Collection;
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

  /** The first with an {@code a} form, which runs on its own cards only. */
  private static final int FIRST_SPECIFIC = 90;

  /** The first with an {@code f} form, which runs on its family. */
  private static final int FIRST_FAMILY = 100;

  /** nvcc lists no {@code f} forms, but gained them together with this architecture, in 12.9. */
  private static final int CAME_WITH_FAMILIES = 103;

  /** {@code known} is what nvcc lists, as {@code sm_NN}. */
  public static Architectures parse(String setting, List<String> known, Spelling spelling)
      throws BuildException {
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
          && suffixes(value(target.group(2)), usable).contains(target.group(3))) {
        targets.add(item);
      } else {
        throw new BuildException(
            spelling.name("architectures")
                + " has \""
                + item
                + "\", which this nvcc cannot build. "
                + (target.matches() ? otherNvcc(value(target.group(2)), usable, spelling) : "")
                + "Use "
                + ALL_MAJOR
                + ", or sm_NN or compute_NN with NN among "
                + usable.stream()
                    .flatMap(
                        number -> suffixes(number, usable).stream().map(suffix -> number + suffix))
                    .toList()
                + ".");
      }
    }
    return new Architectures(List.copyOf(targets));
  }

  private static List<String> suffixes(int number, List<Integer> usable) {
    if (number >= FIRST_FAMILY && usable.contains(CAME_WITH_FAMILIES)) {
      return List.of("", "a", "f");
    }
    return number >= FIRST_SPECIFIC ? List.of("", "a") : List.of("");
  }

  private static String otherNvcc(int number, List<Integer> usable, Spelling spelling) {
    if (number < OLDEST) {
      return "No nvcc would help: Warpbean needs sm_" + OLDEST + " or later. ";
    } else if (!usable.contains(number) && (number == 70 || number == 72)) {
      return "For such cards, name an nvcc of CUDA 12 in " + spelling.name("nvcc") + ". ";
    }
    return number > Collections.max(usable) && Multiprocessor.of(String.valueOf(number)).isPresent()
        ? "A later nvcc can; or name compute_"
            + Collections.max(usable)
            + ", which the driver compiles for such cards. "
        : "";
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

  /** Only {@code sm_90a} has wgmma, and it runs on all the cards that {@code sm_90} runs on. */
  Architectures forTiles() {
    return new Architectures(
        targets.stream()
            .map(target -> target.equals("sm_90") ? "sm_90a" : target)
            .distinct()
            .toList());
  }

  /** Such as {@code 90} or {@code 90a}. */
  static String number(String target) {
    return target.substring(target.indexOf('_') + 1);
  }

  /** Each needs PTX of its own. */
  List<String> numbers() {
    return targets.stream().map(Architectures::number).distinct().toList();
  }

  /** Where no machine code is wanted, ptxas still runs once, for each kernel's resource usage. */
  boolean needsPtxas(String number) {
    return targets.contains("sm_" + number)
        || (targets.stream().noneMatch(target -> target.startsWith("sm_"))
            && number.equals(numbers().get(0)));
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
        .filter(other -> value(other) >= FIRST_SPECIFIC)
        .map(other -> value(other) + "a")
        .distinct()
        .toList();
  }

  /** As a setting, with {@code oldest} in place of all before it. */
  String from(String oldest) {
    Set<String> kept = new LinkedHashSet<>(List.of("sm_" + oldest));
    targets.stream().filter(target -> value(number(target)) >= value(oldest)).forEach(kept::add);
    // Without PTX, the fatbin would no longer run on later cards.
    if (hasPtx(targets) && !hasPtx(kept)) {
      kept.add("compute_" + oldest);
    }
    return String.join(",", kept);
  }

  private static boolean hasPtx(Collection<String> targets) {
    return targets.stream().anyMatch(target -> target.startsWith("compute_"));
  }

  static int value(String number) {
    return Integer.parseInt(number.replaceFirst("[a-z]$", ""));
  }

  @Override
  public String toString() {
    return String.join(", ", targets);
  }
}
