package dev.warpbean.runtime.internal.jvm;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Memory;
import dev.warpbean.runtime.internal.backend.Queue;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.HostData;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.data.RecordType;
import dev.warpbean.runtime.internal.data.Rows;
import dev.warpbean.runtime.internal.data.Shape;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A device array as the very Java array that kernels get. A shape that no kernel can take is kept
 * as one long run, in chunks. Each element of a mutable class has an object of its own, so those
 * are copied through their bytes.
 */
final class JvmMemory implements Memory {
  private static final int CHUNK_LENGTH = 1 << 30;
  private static final int MOST_DIMENSIONS = 3;
  private static final int BATCH_BYTES = 1 << 16;
  private static final AtomicLong IDS = new AtomicLong();

  /** Orders the taking of several locks. */
  final long id = IDS.incrementAndGet();

  /**
   * A launch that writes to a copy of some elements has this to itself until it has copied them
   * back.
   */
  final ReadWriteLock lock = new ReentrantReadWriteLock();

  private final ElementType type;
  private final Shape shape;
  private final Consumer<JvmMemory> whenClosed;

  /** Completes once it is closed, and every queue has finished with it. */
  final CompletableFuture<@Nullable Void> freed = new CompletableFuture<>();

  private final AtomicInteger holders = new AtomicInteger(1);
  private volatile @Nullable Object javaArray;
  private volatile @Nullable Rows rows;

  JvmMemory(ElementType type, Shape shape, boolean zeroed, Consumer<JvmMemory> whenClosed) {
    this.type = type;
    this.shape = shape;
    this.whenClosed = whenClosed;
    boolean nested =
        shape.rank() >= 1
            && shape.rank() <= MOST_DIMENSIONS
            && shape.fitsJavaArray()
            && shape.length() > 0;
    Object array = nested ? type.newArray(shape) : null;
    Rows all = array == null ? chunks(type, shape) : Rows.of(array, shape.rank());
    if (zeroed) {
      fillWithZeros(all, type);
    }
    this.javaArray = array;
    this.rows = all;
  }

  static Rows rowsOf(ArrayView view) {
    return requireNonNull(((JvmMemory) view.memory()).rows);
  }

  private static Rows chunks(ElementType type, Shape shape) {
    List<Object> chunks = new ArrayList<>();
    for (long left = shape.length(); left > 0; left -= CHUNK_LENGTH) {
      chunks.add(type.newArray(Shape.of(Math.min(left, CHUNK_LENGTH))));
    }
    return new Rows(chunks, CHUNK_LENGTH, shape);
  }

  /** Empty if the view is not all of the array in its own shape. */
  Optional<Object> asJavaArray(ArrayView view) {
    return view.shape().equals(shape) ? Optional.ofNullable(javaArray) : Optional.empty();
  }

  /**
   * A record's constructor may reject zeros. As on a GPU, that matters only if such an element is
   * read.
   */
  private static void fillWithZeros(Rows rows, ElementType type) {
    try {
      fill(rows, 0, rows.length(), ByteBuffer.allocate(type.bytes()), type);
    } catch (DeviceException cannotMakeObjects) {
      throw cannotMakeObjects;
    } catch (RuntimeException rejected) {
      // The elements stay null, and reading one calls the constructor again.
    }
  }

  static void fill(Rows rows, long start, long length, ByteBuffer element, ElementType type) {
    Object values =
        type.newArray(Shape.of(Math.max(1, Math.min(length, BATCH_BYTES / type.bytes()))));
    int batch = Array.getLength(values);
    if (type.isMutable()) {
      ByteBuffer repeated = ByteBuffer.allocate(batch * type.bytes());
      for (int i = 0; i < batch; i++) {
        repeated.put(i * type.bytes(), element, 0, type.bytes());
      }
      for (long done = 0; done < length; done += batch) {
        rows.decode(type, repeated, start + done, (int) Math.min(batch, length - done));
      }
      return;
    }
    type.decode(element, 0, values, 0, 1);
    Rows.repeatFirst(values, 0, batch);
    for (long done = 0; done < length; done += batch) {
      rows.copyIn(values, 0, start + done, (int) Math.min(batch, length - done));
    }
  }

  /** The two do not overlap. */
  static void copy(ArrayView source, ArrayView target) {
    JvmMemory own = (JvmMemory) target.memory();
    Rows from = rowsOf(source);
    Rows to = rowsOf(target);
    if (!own.type.isMutable()) {
      own.change(() -> from.copyTo(source.offset(), to, target.offset(), source.length()));
      return;
    }
    own.change(
        () ->
            inBatches(
                own.type,
                source.length(),
                (bytes, start, count) -> {
                  own.encode(from, source.offset() + start, count, bytes);
                  to.decode(own.type, bytes, target.offset() + start, count);
                }));
  }

  @Override
  public void write(ArrayView view, HostData source) {
    if (isReinterpreted(view)) {
      // Whole elements at a time, since a record's constructor may reject half of a change.
      inBatches(
          view.type(),
          view.length(),
          type.bytes(),
          (bytes, start, count) -> {
            source.encode(view.type(), start, count, bytes);
            putBytes(
                view.firstByte() + start * view.type().bytes(), bytes, count * view.type().bytes());
          });
    } else {
      change(() -> copyIn(view.offset(), source));
    }
  }

  /** Whether the view's elements are not those of the Java array. */
  static boolean isReinterpreted(ArrayView view) {
    return view.memory() instanceof JvmMemory own
        && own.type.javaClass() != view.type().javaClass();
  }

  /** The bytes of the elements that {@code count} bytes from {@code at} on lie in. */
  private ByteBuffer elementsAround(long at, int count) {
    int elements = (int) ((at % type.bytes() + count + type.bytes() - 1) / type.bytes());
    ByteBuffer bytes = ByteBuffer.allocate(elements * type.bytes()).order(ByteOrder.nativeOrder());
    encode(requireNonNull(rows), at / type.bytes(), elements, bytes);
    return bytes;
  }

  /** Alone, since another view may have the other bytes of the first or the last element. */
  private void putBytes(long at, ByteBuffer bytes, int count) {
    lock.writeLock().lock();
    try {
      ByteBuffer elements =
          elementsAround(at, count).put((int) (at % type.bytes()), bytes, 0, count);
      requireNonNull(rows)
          .decode(type, elements, at / type.bytes(), elements.capacity() / type.bytes());
    } finally {
      lock.writeLock().unlock();
    }
  }

  /** Changes some elements, but not while a launch is working on a copy of them. */
  void change(Runnable change) {
    lock.readLock().lock();
    try {
      change.run();
    } finally {
      lock.readLock().unlock();
    }
  }

  private void copyIn(long offset, HostData source) {
    Rows own = requireNonNull(rows);
    if (source instanceof Rows given && type instanceof PrimitiveType) {
      given.copyTo(0, own, offset, given.length());
      return;
    }
    inBatches(
        type,
        source.length(),
        (bytes, start, count) -> {
          source.encode(type, start, count, bytes);
          if (source instanceof Rows given && !type.isMutable()) {
            // Encoding them has refused the nulls that a GPU would refuse.
            given.copyTo(start, own, offset + start, count);
          } else {
            own.decode(type, bytes, offset + start, count);
          }
        });
  }

  @Override
  public void read(ArrayView view, HostData target) {
    if (!isReinterpreted(view)) {
      copyOut(view.offset(), target);
      return;
    }
    inBatches(
        view.type(),
        view.length(),
        (bytes, start, count) -> {
          long at = view.firstByte() + start * view.type().bytes();
          int size = count * view.type().bytes();
          bytes.put(0, elementsAround(at, size), (int) (at % type.bytes()), size);
          target.decode(view.type(), bytes, start, count);
        });
  }

  private void copyOut(long offset, HostData target) {
    Rows own = requireNonNull(rows);
    if (target instanceof Rows given && type instanceof PrimitiveType) {
      own.copyTo(offset, given, 0, given.length());
      return;
    }
    // Through bytes as on a GPU, so that a constructor that rejects or changes them does so here
    // too.
    inBatches(
        type,
        target.length(),
        (bytes, start, count) -> {
          encode(own, offset + start, count, bytes);
          target.decode(type, bytes, start, count);
        });
  }

  private void encode(Rows rows, long start, int count, ByteBuffer bytes) {
    rows.visit(
        start,
        count,
        (row, from, share, done) -> encode(row, from, share, bytes, done * type.bytes()));
  }

  /** A record that was never written is null here, and zeros or a mark on a GPU. */
  private void encode(Object row, int from, int count, ByteBuffer bytes, int at) {
    if (!(type instanceof RecordType<?> record)) {
      type.encode(row, from, count, bytes, at);
      return;
    }
    bytes.put(at, new byte[count * type.bytes()]);
    for (int i = 0; i < count; i++) {
      Object value = ((Object[]) row)[from + i];
      if (value != null) {
        record.encodeOne(value, bytes, at + i * type.bytes());
      } else {
        record.encodeUnwritten(bytes, at + i * type.bytes());
      }
    }
  }

  @FunctionalInterface
  private interface Batch {
    void copy(ByteBuffer bytes, long start, int count);
  }

  private static void inBatches(ElementType type, long length, Batch batch) {
    inBatches(type, length, 1, batch);
  }

  /** Each but the last has a multiple of {@code unit} elements. */
  private static void inBatches(ElementType type, long length, int unit, Batch batch) {
    int most = BATCH_BYTES / type.bytes() / unit * unit;
    int step = (int) Math.min(length, most);
    ByteBuffer bytes = ByteBuffer.allocate(step * type.bytes()).order(ByteOrder.nativeOrder());
    for (long start = 0; start < length; start += step) {
      batch.copy(bytes, start, (int) Math.min(step, length - start));
    }
  }

  @Override
  public void keepFor(Queue queue) {
    holders.incrementAndGet();
    ((JvmQueue) queue).enqueue(this::release);
  }

  @Override
  public void free() {
    release();
    whenClosed.accept(this);
  }

  long bytes() {
    return shape.bytes(type);
  }

  private void release() {
    if (holders.decrementAndGet() == 0) {
      javaArray = null;
      rows = null;
      freed.complete(null);
    }
  }
}
