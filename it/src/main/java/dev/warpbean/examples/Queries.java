package dev.warpbean.examples;

import dev.warpbean.runtime.ArrayFactory;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.Temporaries;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.ValueVector;

/**
 * Runs {@link Tpch}'s queries on Arrow's vectors, which have nulls, and checks them against plain
 * Java.
 */
public final class Queries {
  private static final int ROWS = 200_003;

  private Queries() {}

  private record LineItems(
      TinyIntVector flag,
      TinyIntVector status,
      DateDayVector shipped,
      BigIntVector quantity,
      BigIntVector price,
      BigIntVector discount,
      BigIntVector tax)
      implements AutoCloseable {
    List<ValueVector> columns() {
      return List.of(flag, status, shipped, quantity, price, discount, tax);
    }

    @Override
    public void close() {
      columns().forEach(ValueVector::close);
    }
  }

  public static void main(String[] args) {
    try (BufferAllocator allocator = new RootAllocator();
        LineItems items = randomItems(allocator);
        Device device = Devices.open(Tpch.class);
        Temporaries room = device.defaultStream().temporaries()) {
      DeviceBytes flag = data(room.bytes(ROWS), items.flag);
      DeviceBytes status = data(room.bytes(ROWS), items.status);
      DeviceInts shipped = data(room.ints(ROWS), items.shipped);
      DeviceLongs quantity = data(room.longs(ROWS), items.quantity);
      DeviceLongs price = data(room.longs(ROWS), items.price);
      DeviceLongs discount = data(room.longs(ROWS), items.discount);
      DeviceLongs tax = data(room.longs(ROWS), items.tax);
      DeviceBytes hasDate = validity(room, items.shipped);
      DeviceBytes hasDiscount = validity(room, items.discount);

      TpchKernels tpch = TpchKernels.on(device);
      try (DeviceInts groups = tpch.group(flag, status);
          DeviceRecords<Tpch.Totals> totals =
              tpch.mergeOfSummaryByGroup(
                  Tpch.GROUPS,
                  groups,
                  Tpch.Totals.ZERO,
                  shipped,
                  quantity,
                  price,
                  discount,
                  tax,
                  hasDate,
                  hasDiscount)) {
        check("Query 1", List.of(totals.toArray()), plainSummary(items));
      }
      check(
          "Query 6",
          tpch.addOfRevenue(0, shipped, quantity, price, discount, hasDate, hasDiscount),
          plainRevenue(items));
      System.out.println("On " + device.name() + ", both queries agree with plain Java.");
    }
  }

  private static <T extends DeviceArray<?>> T data(T array, ValueVector column) {
    array.copyFromLittleEndian(column.getDataBuffer().nioBuffer(0, ROWS * array.elementBytes()));
    return array;
  }

  private static DeviceBytes validity(ArrayFactory room, ValueVector column) {
    DeviceBytes bits = room.bytes((ROWS + 7) / 8);
    bits.copyFromLittleEndian(column.getValidityBuffer().nioBuffer(0, (int) bits.length()));
    return bits;
  }

  private static LineItems randomItems(BufferAllocator allocator) {
    LineItems items =
        new LineItems(
            new TinyIntVector("l_returnflag", allocator),
            new TinyIntVector("l_linestatus", allocator),
            new DateDayVector("l_shipdate", allocator),
            new BigIntVector("l_quantity", allocator),
            new BigIntVector("l_extendedprice", allocator),
            new BigIntVector("l_discount", allocator),
            new BigIntVector("l_tax", allocator));
    SplittableRandom random = new SplittableRandom(1);
    for (int row = 0; row < ROWS; row++) {
      items.flag.setSafe(row, "ANR".charAt(random.nextInt(3)));
      items.status.setSafe(row, "FO".charAt(random.nextInt(2)));
      items.shipped.setSafe(row, random.nextInt(Tpch.YEAR_START - 730, Tpch.LAST_SHIPPED + 90));
      items.quantity.setSafe(row, 100L * random.nextInt(1, 51));
      items.price.setSafe(row, random.nextLong(90_000, 10_000_000));
      items.discount.setSafe(row, random.nextInt(11));
      items.tax.setSafe(row, random.nextInt(9));
      // The value stays beneath a null, so a query that ignored the bit would count it.
      if (random.nextInt(20) == 0) {
        (random.nextBoolean() ? items.shipped : items.discount).setNull(row);
      }
    }
    items.columns().forEach(column -> column.setValueCount(ROWS));
    return items;
  }

  private static List<Tpch.Totals> plainSummary(LineItems items) {
    long[][] sums = new long[Tpch.GROUPS][7];
    for (int row = 0; row < ROWS; row++) {
      if (items.shipped.isNull(row) || items.shipped.get(row) > Tpch.LAST_SHIPPED) {
        continue;
      }
      long[] sum =
          sums[2 * "ANR".indexOf(items.flag.get(row)) + "FO".indexOf(items.status.get(row))];
      sum[0] += items.quantity.get(row);
      sum[1] += items.price.get(row);
      sum[6]++;
      if (!items.discount.isNull(row)) {
        long discounted = items.price.get(row) * (100 - items.discount.get(row));
        sum[2] += discounted;
        sum[3] += discounted * (100 + items.tax.get(row));
        sum[4] += items.discount.get(row);
        sum[5]++;
      }
    }
    return Arrays.stream(sums)
        .map(s -> new Tpch.Totals(s[0], s[1], s[2], s[3], s[4], (int) s[5], (int) s[6]))
        .toList();
  }

  private static long plainRevenue(LineItems items) {
    return IntStream.range(0, ROWS)
        .filter(row -> !items.shipped.isNull(row) && !items.discount.isNull(row))
        .filter(row -> LocalDate.ofEpochDay(items.shipped.get(row)).getYear() == 1994)
        .filter(row -> Math.abs(items.discount.get(row) - 6) <= 1 && items.quantity.get(row) < 2400)
        .mapToLong(row -> items.price.get(row) * items.discount.get(row))
        .sum();
  }

  private static void check(String query, Object found, Object expected) {
    if (!found.equals(expected)) {
      throw new IllegalStateException(query + " gives " + found + ", not " + expected + ".");
    }
  }
}
