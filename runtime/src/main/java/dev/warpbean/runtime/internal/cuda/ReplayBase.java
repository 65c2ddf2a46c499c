package dev.warpbean.runtime.internal.cuda;

/**
 * The ticket that a graph's kernels count theirs from. Setting it costs as much as a kernel, so a
 * replay leaves the old one in place if all the tickets after that are done with, and its reports
 * are moved up instead.
 */
final class ReplayBase {
  private long onDevice;
  private long lastReplayed;
  private long collected;

  /** The device still has the failed ticket, and would take a new fault under it for the same. */
  private boolean failed;

  /** Reports of tickets up to this come from the replay that reused the base. */
  private long lastReused;

  private long shift;

  long onDevice() {
    return onDevice;
  }

  /** False if the base must be set for a replay whose steps follow {@code ticket}. */
  boolean reuseFor(long ticket, int steps) {
    if (failed || lastReplayed > collected || onDevice + steps > collected) {
      return false;
    }
    lastReused = onDevice + steps;
    shift = ticket - onDevice;
    lastReplayed = ticket + steps;
    return true;
  }

  void setFor(long ticket, int steps) {
    onDevice = ticket;
    lastReplayed = ticket + steps;
    failed = false;
  }

  /** All reports up to this ticket have been read. */
  void collected(long ticket) {
    collected = Math.max(collected, ticket);
  }

  /** The true ticket of a report. */
  long failure(long reported) {
    failed = true;
    return reported <= lastReused ? reported + shift : reported;
  }
}
