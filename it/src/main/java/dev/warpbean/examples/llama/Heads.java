package dev.warpbean.examples.llama;

import dev.warpbean.device.BFloat16;

/** One layer's queries, keys and values in a kernel, each [head][position][the head's width]. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Heads(BFloat16[][][] queries, BFloat16[][][] keys, BFloat16[][][] values, float[][] turns) {
  /** A number in the first half of a head goes with the one this far on. */
  int pairs() {
    return turns[0].length / 2;
  }

  /** The first of the two outputs that make up a pair, counted through all heads. */
  int firstOutput(int pair) {
    return pair + pair / pairs() * pairs();
  }

  /** Stores a pair. Queries and keys are first turned by their position's angle. */
  void put(int pair, int position, int queryRow, float first, float second) {
    int head = pair / pairs();
    int i = pair % pairs();
    int keyHead = head - queries.length;
    boolean isValue = keyHead >= keys.length;
    float cosine = isValue ? 1 : turns[position][i];
    float sine = isValue ? 0 : turns[position][pairs() + i];
    BFloat16[] target =
        isValue
            ? values[keyHead - keys.length][position]
            : keyHead >= 0 ? keys[keyHead][position] : queries[head][queryRow];
    target[i] = BFloat16.of(first * cosine - second * sine);
    target[pairs() + i] = BFloat16.of(second * cosine + first * sine);
  }
}
