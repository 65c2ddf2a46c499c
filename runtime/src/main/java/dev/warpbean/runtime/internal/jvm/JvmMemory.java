package dev.warpbean.runtime.internal.jvm;

import static java.util.Objects.requireNonNull;

import dev.warpbean.device.Span;
import dev.warpbean.internal.ChunkedSpan;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.Memory;
import dev.warpbean.runtime.internal.RecordType;
import dev.warpbean.runtime.internal.Rows;
import dev.warpbean.runtime.internal.Shape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A device array as the very Java array that kernels get, or as several if it is too long. */
final class JvmMemory implements Memory {
  private static final int CHUNK_LENGTH = 1 << 30;

  private final ElementType type;
  private @Nullable Object javaArray;
  private @Nullable Rows rows;

  private JvmMemory(ElementType type, @Nullable Object javaArray, Rows rows) {
    this.type = type;
    this.javaArray = javaArray;
    this.rows = rows;
  }

  static JvmMemory allocate(ElementType type, Shape shape, boolean zeroed) {
    Object javaArray = shape.size(0) > Shape.MAX_JAVA_LENGTH ? null : type.newArray(shape);
    Rows rows = javaArray == null ? chunks(type, shape) : Rows.of(javaArray, shape.rank());
    if (zeroed && type instanceof RecordType<?> record) {
      zeroOf(record)
          .ifPresent(zero -> rows.all().forEach(row -> Arrays.fill((Object[]) row, zero)));
    }
    return new JvmMemory(type, javaArray, rows);
  }

  private static Rows chunks(ElementType type, Shape shape) {
    List<Object> chunks = new ArrayList<>();
    for (long left = shape.length(); left > 0; left -= CHUNK_LENGTH) {
      chunks.add(type.newArray(Shape.of(Math.min(left, CHUNK_LENGTH))));
    }
    return new Rows(chunks, CHUNK_LENGTH, shape);
  }

  /**
   * A constructor may reject zeros. As on a GPU, that matters only if an element stays unwritten.
   */
  private static Optional<Object> zeroOf(RecordType<?> type) {
    try {
      Object[] zero = new Object[1];
      type.decode(type.newBuffer(), 0, zero, 0, 1);
      return Optional.of(zero[0]);
    } catch (RuntimeException rejected) {
      return Optional.empty();
    }
  }

  Object asJavaArray() {
    return requireNonNull(javaArray);
  }

  Span<?> asSpan() {
    Rows own = requireNonNull(rows);
    return new ChunkedSpan<>(
        own.all().toArray(), Math.max(1, own.rowLength()), own.shape().length());
  }

  @Override
  public void write(Rows source) {
    if (type instanceof RecordType<?> record) {
      // Refuses the nulls that a GPU would refuse.
      ByteBuffer scratch = record.newBuffer();
      for (Object row : source.all()) {
        for (int i = 0; i < ((Object[]) row).length; i++) {
          record.encode(row, i, 1, scratch, 0);
        }
      }
    }
    copy(source, requireNonNull(rows));
  }

  @Override
  public void read(Rows target) {
    copy(requireNonNull(rows), target);
    if (type instanceof RecordType<?> record) {
      // Through bytes as on a GPU, so that a constructor that rejects or changes them does so here
      // too.
      ByteBuffer scratch = record.newBuffer();
      ByteBuffer zeros = record.newBuffer();
      for (Object row : target.all()) {
        Object[] values = (Object[]) row;
        for (int i = 0; i < values.length; i++) {
          if (values[i] != null) {
            record.encodeOne(values[i], scratch, 0);
          }
          record.decode(values[i] == null ? zeros : scratch, 0, row, i, 1);
        }
      }
    }
  }

  private static void copy(Rows source, Rows target) {
    long length = source.shape().length();
    for (long next = 0; next < length; next += CHUNK_LENGTH) {
      long start = next;
      source.visit(
          start,
          (int) Math.min(CHUNK_LENGTH, length - start),
          (sourceRow, from, count, done) ->
              target.visit(
                  start + done,
                  count,
                  (targetRow, to, share, copied) ->
                      System.arraycopy(sourceRow, from + copied, targetRow, to, share)));
    }
  }

  @Override
  public void free() {
    javaArray = null;
    rows = null;
  }
}
