package dev.warpbean.algorithms;

import dev.warpbean.device.Span;

/** An array of integers of any width, in a kernel. Each kernel is compiled for its own widths. */
interface Words {
  int bits();

  long length();

  long get(long index);

  void set(long index, long word);

  /** Of one of these words, which are ints or longs. */
  default long rank(long word, Ranking ranking) {
    return bits() == Long.SIZE
        ? ranking.rankOfLong(word)
        : Integer.toUnsignedLong(ranking.rankOfInt((int) word));
  }

  /** Past the end it gives 0, so that a thread can start all its loads before it needs one. */
  default long getOrZero(long index) {
    return index >= 0 && index < length() ? get(index) : 0;
  }

  record Longs(Span<Long> span) implements Words {
    @Override
    public int bits() {
      return Long.SIZE;
    }

    @Override
    public long length() {
      return span.length();
    }

    @Override
    public long get(long index) {
      return span.get(index);
    }

    @Override
    public void set(long index, long word) {
      span.set(index, word);
    }
  }

  record Ints(Span<Integer> span) implements Words {
    @Override
    public int bits() {
      return Integer.SIZE;
    }

    @Override
    public long length() {
      return span.length();
    }

    @Override
    public long get(long index) {
      return span.get(index);
    }

    @Override
    public void set(long index, long word) {
      span.set(index, (int) word);
    }
  }

  record Shorts(Span<Short> span) implements Words {
    @Override
    public int bits() {
      return Short.SIZE;
    }

    @Override
    public long length() {
      return span.length();
    }

    @Override
    public long get(long index) {
      return span.get(index);
    }

    @Override
    public void set(long index, long word) {
      span.set(index, (short) word);
    }
  }

  record Bytes(Span<Byte> span) implements Words {
    @Override
    public int bits() {
      return Byte.SIZE;
    }

    @Override
    public long length() {
      return span.length();
    }

    @Override
    public long get(long index) {
      return span.get(index);
    }

    @Override
    public void set(long index, long word) {
      span.set(index, (byte) word);
    }
  }

  /** The values of keys that have none. */
  record None() implements Words {
    @Override
    public int bits() {
      return 0;
    }

    @Override
    public long length() {
      return 0;
    }

    @Override
    public long get(long index) {
      return 0;
    }

    @Override
    public void set(long index, long word) {}
  }
}
