package dev.warpbean.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The asynchronous copies that one GPU thread has started and not yet waited for. */
public final class PendingCopies {
  private final Deque<List<Runnable>> groups = new ArrayDeque<>();
  private final List<Runnable> open = new ArrayList<>();

  public void start(Runnable copy) {
    open.add(copy);
  }

  public void commit() {
    groups.addLast(List.copyOf(open));
    open.clear();
  }

  public void finishAllBut(int newest) {
    while (groups.size() > newest) {
      groups.removeFirst().forEach(Runnable::run);
    }
  }
}
