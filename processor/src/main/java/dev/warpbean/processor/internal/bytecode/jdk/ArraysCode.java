package dev.warpbean.processor.internal.bytecode.jdk;

import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * For {@code Arrays} and its helpers. On a device a box is its primitive, and has the same order.
 */
final class ArraysCode {
  private static final int MOST_TO_INSERT = 32;

  private ArraysCode() {}

  static void sort(Object[] array) {
    sort(array, 0, array.length);
  }

  static void sort(Object[] array, int from, int to) {
    sort(array, from, to, null);
  }

  static void sort(Object[] array, @Nullable Comparator<Object> order) {
    sort(array, 0, array.length, order);
  }

  /** Objects that compare as equal must keep their order, which a heap would lose. */
  static void sort(Object[] array, int from, int to, @Nullable Comparator<Object> order) {
    if (from > to) {
      throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    } else if (from < 0 || to > array.length) {
      throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    } else if (order != null
        || Primitives.kindOf(array).equals("object array")
        || to - from <= MOST_TO_INSERT) {
      insertionSort(array, from, to, order);
    } else {
      heapSort(array, from, to - from);
    }
  }

  static int mismatch(Object[] one, Object[] other, int length) {
    return mismatch(one, 0, other, 0, length);
  }

  static int mismatch(Object[] one, int from, Object[] other, int otherFrom, int length) {
    for (int i = 0; i < length; i++) {
      if (!one[from + i].equals(other[otherFrom + i])) {
        return i;
      }
    }
    return -1;
  }

  static int getLength(Object[] array) {
    return array.length;
  }

  static int hashCode(Object @Nullable [] array) {
    if (array == null) {
      return 0;
    }
    int hash = 1;
    for (Object element : array) {
      hash = 31 * hash + Objects.hashCode(element);
    }
    return hash;
  }

  static Object[] copyOf(Object[] array, int length) {
    return copy(array, 0, Primitives.arrayLike(array, length));
  }

  static Object[] copyOfRange(Object[] array, int from, int to) {
    return copy(array, from, Primitives.arrayLike(array, lengthOf(from, to)));
  }

  /** An array of boxes may look like one of primitives, but its copy is padded with nulls. */
  static Object[] copyOfForObjects(Object[] array, int length) {
    return copy(array, 0, new Object[length]);
  }

  static Object[] copyOfRangeForObjects(Object[] array, int from, int to) {
    return copy(array, from, new Object[lengthOf(from, to)]);
  }

  private static int lengthOf(int from, int to) {
    if (to - from < 0) {
      throw new IllegalArgumentException(from + " > " + to);
    }
    return to - from;
  }

  private static Object[] copy(Object[] array, int from, Object[] copy) {
    System.arraycopy(array, from, copy, 0, Math.min(array.length - from, copy.length));
    return copy;
  }

  private static void insertionSort(
      Object[] array, int from, int to, @Nullable Comparator<Object> order) {
    for (int i = from + 1; i < to; i++) {
      Object next = array[i];
      int place = i;
      for (; place > from && compare(next, array[place - 1], order) < 0; place--) {
        array[place] = array[place - 1];
      }
      array[place] = next;
    }
  }

  private static void heapSort(Object[] array, int from, int count) {
    for (int root = count / 2 - 1; root >= 0; root--) {
      sink(array, from, count, root, array[from + root]);
    }
    for (int left = count - 1; left > 0; left--) {
      Object last = array[from + left];
      array[from + left] = array[from];
      sink(array, from, left, 0, last);
    }
  }

  /** Puts the value into the heap, whose place {@code root} is free. */
  private static void sink(Object[] array, int from, int count, int root, Object value) {
    int free = root;
    while (free < count / 2) {
      int child = 2 * free + 1;
      if (child + 1 < count && compare(array[from + child], array[from + child + 1], null) < 0) {
        child++;
      }
      if (compare(value, array[from + child], null) >= 0) {
        break;
      }
      array[from + free] = array[from + child];
      free = child;
    }
    array[from + free] = value;
  }

  @SuppressWarnings("unchecked") // As the JDK's own sort, it throws for anything else.
  private static int compare(Object one, Object other, @Nullable Comparator<Object> order) {
    return order == null ? ((Comparable<Object>) one).compareTo(other) : order.compare(one, other);
  }
}
