package dev.warpbean.runtime;

import static java.util.Objects.requireNonNull;

import java.util.function.IntToLongFunction;

/**
 * How many teams a team kernel starts, and of what size: {@code League.of(rows).teamSize(8)
 * .vectorLength(32)}. Immutable. A size that is not given is chosen by the same rule on every
 * device; {@link KernelInfo#sized} shows the outcome.
 */
public final class League {
  /** Leaves a size to be chosen. */
  public static final int AUTO = -1;

  private static final int MOST_LANES = 32;
  private static final int MOST_THREADS_AND_LANES = 1024;
  private static final int USUAL_THREADS_AND_LANES = 256;

  private final int teams;
  private final int teamSize;
  private final int vectorLength;
  private final IntToLongFunction scratchBytes;

  private League(int teams, int teamSize, int vectorLength, IntToLongFunction scratchBytes) {
    this.teams = teams;
    this.teamSize = teamSize;
    this.vectorLength = vectorLength;
    this.scratchBytes = scratchBytes;
  }

  /** This many teams, of automatic size and with no scratch memory. With none, nothing runs. */
  public static League of(int teams) {
    if (teams < 0) {
      throw new IllegalArgumentException("A league cannot have " + teams + " teams.");
    }
    return new League(teams, AUTO, AUTO, size -> 0);
  }

  /**
   * With exactly this many threads in each team. Times the vector length, it may be at most 1,024.
   */
  public League teamSize(int threads) {
    return new League(teams, checked("team size", threads), vectorLength, scratchBytes);
  }

  /** The team size, or {@link #AUTO}. */
  public int teamSize() {
    return teamSize;
  }

  /** With this many lanes in each thread, rounded down to 1, 2, 4, 8, 16 or 32. */
  public League vectorLength(int lanes) {
    return new League(
        teams,
        teamSize,
        checked("vector length", lanes) == AUTO ? AUTO : asLanes(lanes),
        scratchBytes);
  }

  /** The vector length after rounding, or {@link #AUTO}. */
  public int vectorLength() {
    return vectorLength;
  }

  /** With scratch memory for each team. The function gets the team size and gives the bytes. */
  public League scratch(IntToLongFunction bytesForTeamSize) {
    return new League(teams, teamSize, vectorLength, requireNonNull(bytesForTeamSize));
  }

  @Override
  public String toString() {
    return "League.of("
        + teams
        + ")"
        + (teamSize == AUTO ? "" : ".teamSize(" + teamSize + ")")
        + (vectorLength == AUTO ? "" : ".vectorLength(" + vectorLength + ")");
  }

  League sizedFor(KernelInfo kernel) {
    int lanes =
        vectorLength != AUTO
            ? vectorLength
            : kernel.spec.usesLanes() ? asLanes(MOST_THREADS_AND_LANES / Math.max(1, teamSize)) : 1;
    int threads = teamSize != AUTO ? teamSize : USUAL_THREADS_AND_LANES / lanes;
    while (teamSize == AUTO
        && threads > 1
        && scratchBytes.applyAsLong(threads) > kernel.maxLaunchSharedBytes()) {
      threads /= 2;
    }
    if ((long) threads * lanes > MOST_THREADS_AND_LANES) {
      throw LaunchRules.refusal(
          kernel,
          "a team of "
              + threads
              + " threads of "
              + lanes
              + " lanes is over the limit of "
              + MOST_THREADS_AND_LANES
              + " in all. Make either smaller, or leave it automatic");
    }
    long bytes = scratchBytes.applyAsLong(threads);
    if (bytes < 0 || bytes > kernel.maxLaunchSharedBytes()) {
      throw LaunchRules.refusal(
          kernel,
          "a team of "
              + threads
              + " threads asks for "
              + bytes
              + " bytes of scratch memory, and this device has from 0 to "
              + kernel.maxLaunchSharedBytes());
    }
    return new League(teams, threads, lanes, size -> bytes);
  }

  /** A team is a block, with its lanes along x. */
  Launch asLaunch(KernelInfo kernel) {
    League sized = sizedFor(kernel);
    return Launch.grid(teams)
        .block(sized.vectorLength, sized.teamSize)
        .sharedBytes((int) sized.scratchBytes.applyAsLong(sized.teamSize));
  }

  private static int asLanes(int wanted) {
    return Integer.highestOneBit(Math.max(1, Math.min(MOST_LANES, wanted)));
  }

  private static int checked(String subject, int size) {
    if (size < 1 && size != AUTO) {
      throw new IllegalArgumentException(
          "A " + subject + " is at least 1, or League.AUTO, not " + size + ".");
    }
    return size;
  }
}
