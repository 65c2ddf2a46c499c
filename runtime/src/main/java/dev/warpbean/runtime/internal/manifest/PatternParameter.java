package dev.warpbean.runtime.internal.manifest;

/**
 * A parameter that a pattern's kernel has before its inputs. {@link KernelSpec.Role} gives their
 * order, and a manifest names each in lower case.
 */
public enum PatternParameter {
  RESULT,
  IDENTITY,
  /** The size of the dimension that is reduced. */
  LENGTH,
  /** The number of elements in the dimensions inside that one. */
  INNER,
  /** Whether this is a reduction's last stage. */
  LAST,
  /** The number of elements in the dimensions outside the one that is reduced. */
  OUTER,
  /** How many elements along that dimension go into one result: a power of two. */
  RUN,
  /** How many runs a block takes of rows, or how many elements a thread takes of columns. */
  SHARE,
  INCLUSIVE,
  /** Zeroed words, in which a scan's tiles publish their totals. */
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
  BITS
}
