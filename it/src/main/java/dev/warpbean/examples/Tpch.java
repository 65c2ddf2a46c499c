package dev.warpbean.examples;

import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.device.Span;
import java.time.LocalDate;

/** Queries 1 and 6 of TPC-H, on columns that are already on a device. Amounts are in hundredths. */
public final class Tpch {
  /** A return flag (A, N or R) and a line status (F or O). */
  public static final int GROUPS = 6;

  static final int LAST_SHIPPED = (int) LocalDate.of(1998, 9, 2).toEpochDay();
  static final int YEAR_START = (int) LocalDate.of(1994, 1, 1).toEpochDay();
  static final int YEAR_END = (int) LocalDate.of(1995, 1, 1).toEpochDay();

  private Tpch() {}

  /** The sums of one line of query 1, whose averages are quotients of these. */
  public record Totals(
      long quantity,
      long price,
      long discounted,
      long charged,
      long discount,
      int discounts,
      int rows) {
    public static final Totals ZERO = new Totals(0, 0, 0, 0, 0, 0, 0);
  }

  @GpuMap
  public static int group(byte returnFlag, byte lineStatus) {
    return (returnFlag == 'A' ? 0 : returnFlag == 'N' ? 2 : 4) + (lineStatus == 'F' ? 0 : 1);
  }

  /**
   * Arrow has a bit for each row, which is 0 for a null. A column with no nulls may have no bits.
   */
  private static boolean isValid(Span<Byte> validity, long row) {
    return validity.length() == 0 || ((validity.get(row >> 3) >> (row & 7)) & 1) != 0;
  }

  /** As in SQL, a row with a null date is left out, and a null discount is left out of its sums. */
  @GpuMap(reducedBy = "merge")
  public static Totals summary(
      @GpuMap.Index long row,
      int shipped,
      long quantity,
      long price,
      long discount,
      long tax,
      Span<Byte> hasDate,
      Span<Byte> hasDiscount) {
    if (!isValid(hasDate, row) || shipped > LAST_SHIPPED) {
      return Totals.ZERO;
    } else if (!isValid(hasDiscount, row)) {
      return new Totals(quantity, price, 0, 0, 0, 0, 1);
    }
    long discounted = price * (100 - discount);
    return new Totals(quantity, price, discounted, discounted * (100 + tax), discount, 1, 1);
  }

  @GpuReduce(grouped = true)
  public static Totals merge(Totals a, Totals b) {
    return new Totals(
        a.quantity + b.quantity,
        a.price + b.price,
        a.discounted + b.discounted,
        a.charged + b.charged,
        a.discount + b.discount,
        a.discounts + b.discounts,
        a.rows + b.rows);
  }

  @GpuMap(reducedBy = "add")
  static long revenue(
      @GpuMap.Index long row,
      int shipped,
      long quantity,
      long price,
      long discount,
      Span<Byte> hasDate,
      Span<Byte> hasDiscount) {
    boolean wanted =
        shipped >= YEAR_START
            && shipped < YEAR_END
            && discount >= 5
            && discount <= 7
            && quantity < 2400;
    return wanted && isValid(hasDate, row) && isValid(hasDiscount, row) ? price * discount : 0;
  }

  @GpuReduce
  static long add(long a, long b) {
    return a + b;
  }
}
