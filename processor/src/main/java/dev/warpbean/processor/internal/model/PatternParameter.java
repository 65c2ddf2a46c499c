package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.ir.Type;
import java.util.Locale;

/** What the runtime passes to a pattern's kernel before the arrays that it reads. */
public enum PatternParameter {
  RESULT,
  IDENTITY,
  /** Of the axis that is reduced. */
  LENGTH,
  /** The product of the sizes after that axis. */
  INNER,
  /** Whether no other launch of the reduction follows. */
  LAST,
  /** The product of the sizes before that axis. */
  OUTER,
  /** How many elements along the axis go into one result. */
  RUN,
  /** How many runs a block takes of rows, or how many elements a thread takes of columns. */
  SHARE,
  INCLUSIVE,
  /** Zeroed words, in which a scan's blocks publish their totals. */
  TOTALS,
  /** The group number of each element. */
  GROUPS,
  GROUP_COUNT,
  /** For each partial result of a group, whether any element has gone into it. */
  PRESENT,
  /** Where the elements of each window of groups start; empty if there is one window. */
  STARTS,
  /** The group numbers, in the order that a sort leaves. */
  SORTED,
  /** Which part of a sort's pass this launch is. */
  STEP,
  /** The lowest bit of the digit that a pass sorts by. */
  SHIFT,
  /** The digit's width. */
  BITS;

  /** For a pattern whose results are {@code value}s. */
  Entry.Slot slot(Type value) {
    String name = name().toLowerCase(Locale.ROOT);
    return switch (this) {
      case RESULT -> Entry.Slot.filled(name, value);
      case IDENTITY -> Entry.Slot.of(name, value);
      case LENGTH, INNER, OUTER, RUN, SHARE -> Entry.Slot.of(name, Type.Primitive.LONG);
      case LAST, INCLUSIVE -> Entry.Slot.of(name, Type.Primitive.BOOLEAN);
      case TOTALS -> Entry.Slot.filled(name, Type.Primitive.LONG);
      case GROUPS -> Entry.Slot.of(name, new Type.Span(Type.Primitive.INT));
      case STARTS -> Entry.Slot.of(name, new Type.Span(Type.Primitive.LONG));
      case GROUP_COUNT, STEP, SHIFT, BITS -> Entry.Slot.of(name, Type.Primitive.INT);
      case PRESENT -> Entry.Slot.filled(name, Type.Primitive.BOOLEAN);
      case SORTED -> Entry.Slot.filled(name, Type.Primitive.INT);
    };
  }
}
