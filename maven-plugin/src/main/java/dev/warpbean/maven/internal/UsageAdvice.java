package dev.warpbean.maven.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says what a kernel's spills and stack cost, and what its author can do about them.
 *
 * @param kernel null for a hand-written kernel, or a child grid's
 * @param usage on each architecture
 */
record UsageAdvice(
    String symbol,
    boolean handWritten,
    @Nullable GeneratedKernel kernel,
    List<ResourceUsage> usage) {
  /** CUDA gives a thread 512 KiB of local memory, of which the driver keeps a little. */
  private static final int MOST_STACK_BYTES = 511 << 10;

  /** More takes over a gigabyte of the card below. */
  private static final int HARMLESS_STACK_BYTES = 4 << 10;

  /**
   * On some architectures even a sum of floats spills a few bytes, which its author cannot help.
   */
  private static final int PATTERNS_OWN_SPILLS = 16;

  private static final int H100_MULTIPROCESSORS = 132;
  private static final int H100_THREADS_EACH = 2048;
  private static final int MOST_REGISTERS = 255;
  private static final String SMALLER_STACK =
      "Make its local arrays smaller, or give each thread a part of a device array instead.";

  /** A kernel with two versions is judged by the usual one, under its own name. */
  static List<UsageAdvice> forKernelsOf(KernelFile file, String log, RecursionStacks stacks) {
    List<UsageAdvice> advice = new ArrayList<>();
    ResourceUsage.in(log)
        .forEach(
            (symbol, usage) -> {
              GeneratedKernel kernel = file.kernels().get(symbol);
              List<String> versions = kernel == null ? List.of(symbol) : kernel.symbols();
              if (symbol.equals(versions.get(versions.size() - 1))) {
                long recursion = stacks.bytesOf(versions.get(0));
                advice.add(
                    new UsageAdvice(
                        versions.get(0),
                        file.handWritten() != null,
                        kernel,
                        usage.stream().map(one -> one.withStackOfAtLeast(recursion)).toList()));
              }
            });
    return advice;
  }

  Optional<String> stackError() {
    return stackBytes() <= MOST_STACK_BYTES
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "%s needs %,d bytes of stack for each thread, and CUDA launches no kernel with more"
                    + " than %,d. %s",
                subject(),
                stackBytes(),
                MOST_STACK_BYTES,
                stackRemedy()));
  }

  Optional<String> stackWarning() {
    return stackBytes() <= HARMLESS_STACK_BYTES
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "%s needs %,d bytes of stack for each thread. However small the launch, the driver"
                    + " reserves that for all the threads that the card can hold: %.1f GB on an"
                    + " H100, with %d multiprocessors of %,d. %s",
                subject(),
                stackBytes(),
                stackBytes() / 1e9 * H100_MULTIPROCESSORS * H100_THREADS_EACH,
                H100_MULTIPROCESSORS,
                H100_THREADS_EACH,
                stackRemedy()));
  }

  Optional<String> spillWarning() {
    int unavoidable = pattern().isPresent() ? PATTERNS_OWN_SPILLS : 0;
    List<ResourceUsage> spilling =
        usage.stream().filter(one -> one.spilledBytes() > unavoidable).toList();
    if (spilling.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        subject()
            + " spills registers to memory, in bytes: "
            + spilling.stream()
                .map(one -> one.spilledBytes() + " on " + one.architecture())
                .collect(Collectors.joining(", "))
            + ". "
            + spillRemedy(spilling.stream().allMatch(one -> one.registers() >= MOST_REGISTERS)));
  }

  private String spillRemedy(boolean hasAllRegisters) {
    if (pattern().isPresent()) {
      return "Keep fewer values at once in the method, or give it smaller records.";
    } else if (kernel != null && kernel.isOfTiles()) {
      return "Use smaller tiles, or keep fewer of them at once.";
    } else if (hasAllRegisters) {
      return "It has all the registers that a thread can have, so keep fewer values at once.";
    } else if (handWritten) {
      return "Keep fewer values at once, or loosen its __launch_bounds__ or any -maxrregcount.";
    } else if (kernel != null && kernel.role().equals("TEAM")) {
      return "A team kernel has at most 64 registers, so keep fewer values at once.";
    }
    return kernel != null && kernel.blockSize() > 0
        ? "Keep fewer values at once, or ask for a smaller block or fewer blocksPerMultiprocessor."
        : "Keep fewer values at once, or raise any -maxrregcount among nvcc's options.";
  }

  private String stackRemedy() {
    return kernel == null || kernel.callDepth() == 0
        ? SMALLER_STACK
        : String.format(
            Locale.ROOT,
            "That is with %,d calls of recursive methods in progress. Lower its callDepth, or keep"
                + " fewer values and smaller local arrays in those methods.",
            kernel.callDepth());
  }

  private long stackBytes() {
    return usage.stream().mapToLong(ResourceUsage::stackBytes).max().orElse(0);
  }

  /** A pattern's symbols are not the user's own names. */
  private String subject() {
    return pattern().map(pattern -> "The " + pattern + " (" + symbol + ")").orElse(symbol);
  }

  private Optional<String> pattern() {
    return Optional.ofNullable(kernel)
        .map(
            known ->
                switch (known.role()) {
                  case "MAP" -> "map " + known.name();
                  case "REDUCE" -> "reduction " + known.name();
                  case "REDUCE_COLUMNS", "REDUCE_ROWS" ->
                      "reduction along an axis by " + known.name();
                  case "GROUP_TABLES", "GROUP_TOTALS", "GROUP_SORT" ->
                      "grouped reduction by " + known.name();
                  case "SCAN" -> "scan by " + known.name();
                  default -> null;
                });
  }
}
