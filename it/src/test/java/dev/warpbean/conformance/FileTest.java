package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Npy;
import dev.warpbean.runtime.Temporaries;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** NumPy itself wrote the samples; see {@code src/scripts/npy-samples}. */
class FileTest extends OnDevice {
  private final Temporaries room = DEVICE.defaultStream().temporaries();

  @TempDir Path folder;

  @AfterEach
  void closeArrays() {
    room.close();
  }

  private Path sample(String name) throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/dev/warpbean/npy/" + name + ".npy")) {
      return Files.write(folder.resolve("my " + name + ".npy"), in.readAllBytes());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"b1", "i1", "i2", "u2", "i4", "i8", "f2", "f4", "f8", "scalar", "empty"})
  void whatIsWrittenIsWhatNumPyWrites(String name) throws IOException {
    Path copy = Files.writeString(folder.resolve("copy.npy"), "older, and longer".repeat(20));
    Npy.write(Npy.read(sample(name), room), copy);
    assertThat(copy).hasSameBinaryContentAs(sample(name));
  }

  @ParameterizedTest
  @CsvSource({
    "i1,Bytes",
    "u1,Bytes",
    "i2,Shorts",
    "u4,Ints",
    "u8,Longs",
    "f2,Halves",
    "f4,Floats",
    "f8,Doubles",
    "version2,Ints",
    "version3,Ints"
  })
  void eachTypeGetsItsArray(String name, String type) throws IOException {
    DeviceArray<?> array = Npy.read(sample(name), room);
    assertThat(array).hasToString("Device" + type + "[2, 3]");
    assertThat(Numbers.listOf(array))
        .extracting(each -> ((Number) each).intValue())
        .containsExactly(1, 0, 3, 4, 5, 100);
  }

  @ParameterizedTest
  @CsvSource({
    "fortran,ascontiguousarray",
    "big-endian,little-endian",
    "records,holds records",
    "f4,does not fit"
  })
  void anotherKindOfFileIsRefused(String name, String reason) {
    assertThatThrownBy(() -> Npy.readInto(room.longs(2, 3), sample(name)))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(name, reason);
  }

  @Test
  void aShortOrDamagedFileChangesNothing() throws IOException {
    byte[] whole = Files.readAllBytes(sample("i4"));
    DeviceInts array = room.copyOf(new int[][] {{9, 9, 9}, {9, 9, 9}});
    List<byte[]> broken = new ArrayList<>();
    IntStream.range(0, whole.length).forEach(length -> broken.add(Arrays.copyOf(whole, length)));
    for (String[] change :
        new String[][] {
          {"NUMPY", "NUMPI"},
          {"shape", "shope"},
          {"(2, 3)", "(2,-3)"},
          {"(2, 3), }" + " ".repeat(20), "(2, 399999999999999999999), }"}
        }) {
      broken.add(
          new String(whole, StandardCharsets.ISO_8859_1)
              .replace(change[0], change[1])
              .getBytes(StandardCharsets.ISO_8859_1));
    }
    for (byte[] bytes : broken) {
      Path file = Files.write(folder.resolve("broken.npy"), bytes);
      assertThatThrownBy(() -> Npy.readInto(array, file))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("broken.npy");
    }
    assertThatThrownBy(() -> Npy.write(room.bfloat16s(1), sample("i4")))
        .hasMessageContaining("NumPy has no type");
    assertThat(array.toArray()).containsOnly(9);
  }

  @ParameterizedTest
  @EnumSource(
      value = StandardOpenOption.class,
      names = {"WRITE", "APPEND"})
  void aRangeOfAFileIsLittleEndian(StandardOpenOption mode) throws IOException {
    long[] values = new SplittableRandom(1).longs(2_000_003).toArray();
    Path file = Files.write(folder.resolve("longs"), new byte[3]);
    try (FileChannel channel = FileChannel.open(file, mode)) {
      room.copyOf(values).copyTo(channel, 3);
    }
    try (FileChannel channel = FileChannel.open(file)) {
      DeviceLongs back = room.longs(values.length);
      back.copyFrom(channel, 3);
      assertThatThrownBy(() -> back.copyFrom(channel, 4)).isInstanceOf(EOFException.class);
      assertThat(back.toArray()).isEqualTo(values);
      assertThat(channel.position()).isZero();
    }
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file), 3, 16);
    DeviceLongs two = room.longs(2);
    two.copyFromLittleEndian(bytes);
    assertThat(two.toArray()).containsExactly(values[0], values[1]);
    ByteBuffer out = ByteBuffer.allocate(16);
    two.copyToLittleEndian(out);
    assertThat(out).isEqualTo(bytes);
    two.copyFrom(bytes);
    assertThat(two.toArray()).startsWith(Long.reverseBytes(values[0]));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aReplacedFileKeepsItsLinksAndPermissions() throws IOException {
    Path file =
        Files.setPosixFilePermissions(sample("i4"), PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link.npy"), file);
    Npy.write(room.copyOf(new float[] {1.5f}), link);
    assertThat(link).isSymbolicLink();
    assertThat(Numbers.listOf(Npy.read(file, room))).containsExactly(1.5f);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThatThrownBy(() -> Npy.write(room.ints(0), folder.resolve("absent/x.npy")))
        .hasMessageContainingAll("x.npy", "no such folder");
  }

  @Test
  void temporariesCloseTogetherUnlessKept() {
    DeviceInts kept = room.keep(room.ints(2));
    DeviceInts other = room.like(kept, 3);
    assertThatThrownBy(() -> room.keep(kept)).hasMessageContaining("not one of");
    room.close();
    try (kept) {
      kept.fill(4);
      assertThat(kept.toArray()).containsExactly(4, 4);
    }
    assertThatThrownBy(other::toArray).hasMessageContaining("closed");
    assertThatThrownBy(() -> room.ints(1)).hasMessageContaining("closed");
  }
}
