package dev.warpbean.device;

/**
 * Takes a scan's result for one index.
 *
 * @param <T> the type of the values
 */
@FunctionalInterface
public interface PrefixConsumer<T> {
  /** Is called once for each index, by the participant that gave its value. */
  void accept(int index, T prefix);
}
