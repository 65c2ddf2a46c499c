package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.data.NpyHeader;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/**
 * Reads and writes NumPy's {@code .npy} files, of any size.
 *
 * <pre>{@code
 * DeviceFloats x = (DeviceFloats) Npy.read(Path.of("x.npy"), device);
 * Npy.write(x, Path.of("copy.npy"));
 * }</pre>
 *
 * <p>Booleans, integers and floats of up to 64 bits become the Java type of that width. {@code
 * uint16} becomes {@code char}, and the other unsigned types keep their bits. A file that is short,
 * damaged, big-endian or in Fortran's order gets an {@link IOException}, and changes no array.
 */
public final class Npy {
  private Npy() {}

  /** A new array with the file's type, shape and elements. */
  public static DeviceArray<?> read(Path file, ArrayFactory where) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      NpyHeader header = NpyHeader.read(channel, file.toString());
      DeviceArray<?> array =
          DeviceArray.of(where.owner(), where.allocate(header.type(), header.shape(), false));
      try {
        array.copyFrom(channel, channel.position());
        return array;
      } catch (IOException | RuntimeException e) {
        array.close();
        throw e;
      }
    }
  }

  /** Replaces the elements of an array that has the file's type and shape. */
  public static void readInto(AbstractArray<?> target, Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      NpyHeader header = NpyHeader.read(channel, file.toString());
      if (header.type().javaClass() != target.core.view.type().javaClass()
          || !header.shape().equals(target.core.view.shape())) {
        throw new IOException(
            file
                + " holds "
                + header.type().javaClass().getSimpleName()
                + header.shape()
                + ", which does not fit "
                + target
                + ".");
      }
      target.copyFrom(channel, channel.position());
    }
  }

  /**
   * Makes the file, or replaces it once the new one is whole. Its permissions and symbolic links to
   * it stay.
   *
   * @throws IllegalArgumentException for bfloat16s and records, which NumPy has no plain type for
   */
  public static void write(AbstractArray<?> source, Path file) throws IOException {
    byte[] header = new NpyHeader(source.core.view.type(), source.core.view.shape()).bytes();
    boolean exists = Files.exists(file);
    Path target = exists ? file.toRealPath() : file.toAbsolutePath();
    if (exists
        ? !Files.isRegularFile(target) || !Files.isWritable(target)
        : !Files.isDirectory(target.resolveSibling("."))) {
      throw new IOException(
          "Cannot write "
              + file
              + ": "
              + (exists ? "it is not a writable file." : "there is no such folder."));
    }
    Path draft = Files.createFile(target.resolveSibling("." + UUID.randomUUID() + ".npy"));
    try {
      PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
      if (exists && old != null) {
        Files.setPosixFilePermissions(draft, old.readAttributes().permissions());
      }
      Files.write(draft, header);
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        source.copyTo(channel, header.length);
        channel.force(false);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
