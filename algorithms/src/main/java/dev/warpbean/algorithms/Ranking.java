package dev.warpbean.algorithms;

/**
 * Turns a key's bits into its rank: an unsigned number of the same width, in the order wanted. All
 * NaNs have one rank. Of an int key, the lower half of each component counts.
 *
 * @param ifNegative the bits to flip in a key whose sign is set
 * @param always the bits to flip in every key
 * @param greatestNumber a key of a greater magnitude is a NaN
 */
record Ranking(long ifNegative, long always, long greatestNumber) {
  /** For longs that are ranks already, and for unsigned ints. */
  static Ranking unsigned() {
    return new Ranking(0, 0, Long.MAX_VALUE);
  }

  static Ranking ofIntegers(long sign) {
    return new Ranking(0, sign, sign - 1);
  }

  static Ranking ofFloats(long sign, long infinity) {
    return new Ranking(sign - 1, sign, infinity);
  }

  Ranking in(Order order) {
    return order == Order.ASCENDING ? this : new Ranking(ifNegative, ~always, greatestNumber);
  }

  int rankOfInt(int bits) {
    int key =
        (bits & Integer.MAX_VALUE) > ((int) greatestNumber & Integer.MAX_VALUE)
            ? Integer.MAX_VALUE
            : bits;
    return key ^ ((key >> 31) & (int) ifNegative) ^ (int) always;
  }

  long rankOfLong(long bits) {
    long key = (bits & Long.MAX_VALUE) > greatestNumber ? Long.MAX_VALUE : bits;
    return key ^ ((key >> 63) & ifNegative) ^ always;
  }

  int intOfRank(int rank) {
    int key = rank ^ (int) always;
    return key ^ ((key >> 31) & (int) ifNegative);
  }

  long longOfRank(long rank) {
    long key = rank ^ always;
    return key ^ ((key >> 63) & ifNegative);
  }

  /** Whether the first key comes before the second, where equal ones go by their places. */
  static boolean precedes(long rank, int place, long otherRank, int otherPlace) {
    return Long.compareUnsigned(rank, otherRank) < 0 || (rank == otherRank && place < otherPlace);
  }
}
