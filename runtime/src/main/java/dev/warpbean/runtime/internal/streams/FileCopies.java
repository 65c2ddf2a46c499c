package dev.warpbean.runtime.internal.streams;

import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.HostData;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Copies between arrays and files, whose bytes go straight to and from the staging buffers. */
public final class FileCopies {
  /** A staging buffer's size. */
  private static final int WRITE_BYTES = 4 << 20;

  private FileCopies() {}

  public static void read(FileChannel file, long position, ArrayCore target) throws IOException {
    requirePosition(position);
    if (file.size() - position < target.view.bytes()) {
      throw new EOFException(
          target
              + " takes "
              + target.view.bytes()
              + " bytes from position "
              + position
              + " on, but the file has only "
              + file.size()
              + " in all.");
    }
    try {
      target.write(new Range(file, position, target.length()));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** In order, a buffer at a time: a channel that appends ignores the positions of its writes. */
  public static void write(ArrayCore source, FileChannel file, long position) throws IOException {
    requirePosition(position);
    int bytes = source.view.type().bytes();
    ArrayCore flat = source.reshape(source.length());
    try {
      for (long start = 0; start < flat.length(); start += WRITE_BYTES / bytes) {
        ArrayCore part = flat.slice(start, Math.min(flat.length(), start + WRITE_BYTES / bytes));
        part.read(new Range(file, position + start * bytes, part.length()));
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static void requirePosition(long position) {
    if (position < 0) {
      throw new IllegalArgumentException("The position in the file is " + position + ".");
    }
  }

  private record Range(FileChannel file, long position, long length) implements HostData {
    @Override
    public void encode(ElementType type, long start, int count, ByteBuffer bytes) {
      ByteBuffer rest = bytes.slice(0, count * type.bytes());
      try {
        while (rest.hasRemaining()) {
          if (file.read(rest, position + start * type.bytes() + rest.position()) < 0) {
            throw new EOFException("The file became shorter while it was read.");
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void decode(ElementType type, ByteBuffer bytes, long start, int count) {
      ByteBuffer rest = bytes.slice(0, count * type.bytes());
      try {
        while (rest.hasRemaining()) {
          file.write(rest, position + start * type.bytes() + rest.position());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
