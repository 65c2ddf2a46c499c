package dev.warpbean.runtime.internal.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What stands before the elements in one of NumPy's files, as {@code numpy.lib.format} defines it.
 */
public record NpyHeader(ElementType type, Shape shape) {
  private static final String MAGIC = "\u0093NUMPY";
  private static final int ALIGNMENT = 64;

  /** More than any header of a plain type takes. */
  private static final int MOST_BYTES = 1 << 16;

  /** A type is written with its first name. Java's own take the bits of unsigned numbers. */
  private static final List<Map.Entry<String, ElementType>> TYPES =
      List.of(
          Map.entry("|b1", PrimitiveType.BOOLEAN),
          Map.entry("|i1", PrimitiveType.BYTE),
          Map.entry("<i2", PrimitiveType.SHORT),
          Map.entry("<u2", PrimitiveType.CHAR),
          Map.entry("<i4", PrimitiveType.INT),
          Map.entry("<i8", PrimitiveType.LONG),
          Map.entry("<f2", NarrowFloats.HALF.type),
          Map.entry("<f4", PrimitiveType.FLOAT),
          Map.entry("<f8", PrimitiveType.DOUBLE),
          Map.entry("|u1", PrimitiveType.BYTE),
          Map.entry("<u4", PrimitiveType.INT),
          Map.entry("<u8", PrimitiveType.LONG));

  /** Leaves the channel at the first element. A message follows the file's name. */
  public static NpyHeader read(FileChannel file, String name) throws IOException {
    ByteBuffer start =
        ByteBuffer.allocate((int) Math.min(file.size(), MOST_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    while (start.hasRemaining() && file.read(start) > 0) {
      // A read may stop short.
    }
    String text = new String(start.array(), ISO_8859_1);
    try {
      require(
          text.startsWith(MAGIC),
          text.startsWith("PK")
              ? "is a zip, as a .npz file is: unpack it first"
              : "is not a .npy file");
      require(text.length() >= MAGIC.length() + 6, "ends inside its header");
      int version = text.charAt(MAGIC.length());
      require(
          version >= 1 && version <= 3,
          "has version " + version + " of the format, and only 1 to 3 are known");
      start.position(MAGIC.length() + 2);
      long end =
          (version == 1 ? start.getChar() : Integer.toUnsignedLong(start.getInt()))
              + start.position();
      require(end <= text.length(), "ends inside its header, or the header's length is damaged");
      NpyHeader header = parse(text.substring(start.position(), (int) end));
      long bytes = header.shape.bytes(header.type);
      require(
          file.size() - end >= bytes,
          "is cut short: shape "
              + header.shape
              + " takes "
              + bytes
              + " bytes, and it has "
              + (file.size() - end));
      file.position(end);
      return header;
    } catch (Refusal e) {
      throw new IOException(name + " " + e.getMessage() + ".", e);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new IOException(
          name + " has a shape that no device array can have: " + e.getMessage(), e);
    }
  }

  private static NpyHeader parse(String dictionary) throws Refusal {
    String code = entry(dictionary, "descr", "['\"]([^'\"]*)['\"]|\\[");
    ElementType type =
        TYPES.stream()
            .filter(
                known ->
                    known.getKey().equals(code) || known.getKey().replace('|', '<').equals(code))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElseThrow(
                () ->
                    new Refusal(
                        "holds "
                            + (code.isEmpty() ? "records" : "elements of type " + code)
                            + ". Save little-endian booleans, integers or floats of up to 64 bits,"
                            + " as x.astype('<f4') makes them"));
    Shape shape =
        Shape.of(
            Pattern.compile("\\d+")
                .matcher(entry(dictionary, "shape", "\\(([\\d\\s,L]*)\\)"))
                .results()
                .mapToLong(size -> Long.parseLong(size.group()))
                .toArray());
    require(
        entry(dictionary, "fortran_order", "(True|False)").equals("False")
            || shape.squeezed().rank() <= 1,
        "is in Fortran's order. Save numpy.ascontiguousarray(x)");
    return new NpyHeader(type, shape);
  }

  private static String entry(String dictionary, String key, String value) throws Refusal {
    Matcher found =
        Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*(?:" + value + ")").matcher(dictionary);
    require(found.find(), "has a damaged header, with no valid " + key);
    return found.group(1) == null ? "" : found.group(1);
  }

  private static void require(boolean holds, String otherwise) throws Refusal {
    if (!holds) {
      throw new Refusal(otherwise);
    }
  }

  private static final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    Refusal(String reason) {
      super(reason);
    }
  }

  /** In version 1 of the format. */
  public byte[] bytes() {
    String code =
        TYPES.stream()
            .filter(known -> known.getValue().javaClass() == type.javaClass())
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "NumPy has no type for "
                            + type.javaClass().getSimpleName()
                            + ". Map the array to numbers, or save a view from reinterpret()."))
            .getKey();
    String sizes =
        Arrays.stream(shape.sizes())
            .mapToObj(Long::toString)
            .collect(Collectors.joining(", ", "(", shape.rank() == 1 ? ",)" : ")"));
    String dictionary =
        "{'descr': '" + code + "', 'fortran_order': False, 'shape': " + sizes + ", }";
    int lead = MAGIC.length() + 4;
    int length = (int) Sizes.toCover(lead + dictionary.length() + 1, ALIGNMENT) * ALIGNMENT - lead;
    return ByteBuffer.allocate(lead + length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC.getBytes(ISO_8859_1))
        .put(new byte[] {1, 0})
        .putChar((char) length)
        .put(
            (dictionary + " ".repeat(length - dictionary.length() - 1) + "\n").getBytes(ISO_8859_1))
        .array();
  }
}
