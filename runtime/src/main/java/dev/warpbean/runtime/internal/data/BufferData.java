package dev.warpbean.runtime.internal.data;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Optional;

/** The remaining elements of an NIO buffer, in that buffer's own byte order. */
public final class BufferData implements HostData {
  private final ElementType stored;
  private final Buffer elements;
  private final long length;

  private BufferData(ElementType stored, Buffer elements, long length) {
    this.stored = stored;
    this.elements = elements;
    this.length = length;
  }

  /**
   * Takes a {@link ByteBuffer} for any type, or the buffer of the type itself. For halves that has
   * their bits as shorts, or their values as floats.
   */
  public static HostData of(Buffer buffer, ElementType given) {
    Optional<NarrowFloats> narrow = NarrowFloats.of(given.javaClass());
    if (narrow.isPresent() && buffer instanceof FloatBuffer floats) {
      return new RoundedFloats(floats.slice(), narrow.get());
    }
    ElementType type = narrow.isPresent() ? PrimitiveType.SHORT : given;
    if (buffer instanceof ByteBuffer bytes) {
      if (bytes.remaining() % type.bytes() != 0) {
        throw new IllegalArgumentException(
            "The buffer's "
                + bytes.remaining()
                + " bytes are not a whole number of elements of "
                + type.bytes()
                + " bytes.");
      } else if (type instanceof RecordType<?> && bytes.order() != ByteOrder.nativeOrder()) {
        throw new IllegalArgumentException(
            "A buffer of records must be in ByteOrder.nativeOrder().");
      }
      return new BufferData(
          type, typed(bytes.slice().order(bytes.order()), type), bytes.remaining() / type.bytes());
    }
    if (elementOf(buffer) != type) {
      throw new IllegalArgumentException(
          "The buffer holds "
              + elementOf(buffer).layout()
              + ", but the array holds "
              + given.layout()
              + ".");
    }
    return new BufferData(type, buffer.slice(), buffer.remaining());
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void encode(ElementType type, long start, int count, ByteBuffer bytes) {
    transfer(part(type, start, count), typed(inNativeOrder(bytes, type, count), stored));
  }

  @Override
  public void decode(ElementType type, ByteBuffer bytes, long start, int count) {
    transfer(typed(inNativeOrder(bytes, type, count), stored), part(type, start, count));
  }

  private Buffer part(ElementType type, long start, int count) {
    int scale = elements instanceof ByteBuffer ? type.bytes() : 1;
    return elements.slice((int) start * scale, count * scale);
  }

  private static ByteBuffer inNativeOrder(ByteBuffer bytes, ElementType type, int count) {
    return bytes.slice(0, count * type.bytes()).order(ByteOrder.nativeOrder());
  }

  private static Buffer typed(ByteBuffer bytes, ElementType type) {
    if (!(type instanceof PrimitiveType primitive)) {
      return bytes;
    }
    return switch (primitive) {
      case BOOLEAN, BYTE -> bytes;
      case CHAR -> bytes.asCharBuffer();
      case SHORT -> bytes.asShortBuffer();
      case INT -> bytes.asIntBuffer();
      case LONG -> bytes.asLongBuffer();
      case FLOAT -> bytes.asFloatBuffer();
      case DOUBLE -> bytes.asDoubleBuffer();
    };
  }

  private static PrimitiveType elementOf(Buffer buffer) {
    return buffer instanceof CharBuffer
        ? PrimitiveType.CHAR
        : buffer instanceof ShortBuffer
            ? PrimitiveType.SHORT
            : buffer instanceof IntBuffer
                ? PrimitiveType.INT
                : buffer instanceof LongBuffer
                    ? PrimitiveType.LONG
                    : buffer instanceof FloatBuffer
                        ? PrimitiveType.FLOAT
                        : buffer instanceof DoubleBuffer
                            ? PrimitiveType.DOUBLE
                            : PrimitiveType.BYTE;
  }

  private static void transfer(Buffer from, Buffer to) {
    switch (elementOf(from)) {
      case BOOLEAN, BYTE -> ((ByteBuffer) to).put((ByteBuffer) from);
      case CHAR -> ((CharBuffer) to).put((CharBuffer) from);
      case SHORT -> ((ShortBuffer) to).put((ShortBuffer) from);
      case INT -> ((IntBuffer) to).put((IntBuffer) from);
      case LONG -> ((LongBuffer) to).put((LongBuffer) from);
      case FLOAT -> ((FloatBuffer) to).put((FloatBuffer) from);
      case DOUBLE -> ((DoubleBuffer) to).put((DoubleBuffer) from);
    }
  }
}
