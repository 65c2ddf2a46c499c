package dev.warpbean.processor.internal.library;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a class's exported functions: a format version, then IR records by class name and
 * component order. All of it is in gzip, whose checksum finds damage.
 */
public final class ExportFormat {
  static final int VERSION = 1;

  private static final String IR_PACKAGE = Function.class.getPackageName() + ".";

  private enum Tag {
    NULL,
    TEXT,
    INT,
    LONG,
    BOOLEAN,
    LIST,
    ENUM,
    RECORD
  }

  private ExportFormat() {}

  /** The file was written by a later release. */
  static final class NewerFormatException extends IOException {
    private static final long serialVersionUID = 1L;

    NewerFormatException(int version) {
      super("has format " + version + ", and this processor reads up to " + VERSION);
    }
  }

  /**
   * Beside the class file: in a jar, javac cannot see a folder such as META-INF that is no package.
   */
  public static String resource(String binaryName) {
    return binaryName.replace('.', '/') + ".gpu";
  }

  /** Each function with the name that it is found under, which may be that of one it overrides. */
  public static byte[] write(Map<MethodRef, Function> functions) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(bytes))) {
      out.writeInt(VERSION);
      write(List.copyOf(functions.keySet()), out);
      write(List.copyOf(functions.values()), out);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot write exported code", e);
    }
    return bytes.toByteArray();
  }

  static Map<MethodRef, Function> read(InputStream file) throws IOException {
    DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(new GZIPInputStream(file).readAllBytes()));
    int version = in.readInt();
    if (version > VERSION) {
      throw new NewerFormatException(version);
    }
    try {
      List<?> refs = (List<?>) requireNonNull(readValue(in));
      List<?> bodies = (List<?>) requireNonNull(readValue(in));
      Map<MethodRef, Function> functions = new HashMap<>();
      for (int i = 0; i < refs.size(); i++) {
        functions.put((MethodRef) refs.get(i), (Function) bodies.get(i));
      }
      return functions;
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new IOException(e);
    }
  }

  @SuppressWarnings("EnumOrdinal") // The order of the tags is part of the format.
  private static void write(@Nullable Object value, DataOutputStream out)
      throws IOException, ReflectiveOperationException {
    if (value == null) {
      out.writeByte(Tag.NULL.ordinal());
    } else if (value instanceof String text) {
      out.writeByte(Tag.TEXT.ordinal());
      out.writeUTF(text);
    } else if (value instanceof Integer number) {
      out.writeByte(Tag.INT.ordinal());
      out.writeInt(number);
    } else if (value instanceof Long number) {
      out.writeByte(Tag.LONG.ordinal());
      out.writeLong(number);
    } else if (value instanceof Boolean flag) {
      out.writeByte(Tag.BOOLEAN.ordinal());
      out.writeBoolean(flag);
    } else if (value instanceof List<?> items) {
      out.writeByte(Tag.LIST.ordinal());
      out.writeInt(items.size());
      for (Object item : items) {
        write(item, out);
      }
    } else if (value instanceof Enum<?> constant) {
      out.writeByte(Tag.ENUM.ordinal());
      out.writeUTF(constant.getDeclaringClass().getName().substring(IR_PACKAGE.length()));
      out.writeUTF(constant.name());
    } else {
      out.writeByte(Tag.RECORD.ordinal());
      out.writeUTF(value.getClass().getName().substring(IR_PACKAGE.length()));
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        write(component.getAccessor().invoke(value), out);
      }
    }
  }

  private static @Nullable Object readValue(DataInputStream in)
      throws IOException, ReflectiveOperationException {
    return switch (Tag.values()[in.readByte()]) {
      case NULL -> null;
      case TEXT -> in.readUTF();
      case INT -> in.readInt();
      case LONG -> in.readLong();
      case BOOLEAN -> in.readBoolean();
      case LIST -> readValues(in, in.readInt());
      case ENUM -> Class.forName(IR_PACKAGE + in.readUTF()).getField(in.readUTF()).get(null);
      case RECORD -> {
        Class<?> type = Class.forName(IR_PACKAGE + in.readUTF());
        Class<?>[] components =
            Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        yield type.getConstructor(components)
            .newInstance(readValues(in, components.length).toArray());
      }
    };
  }

  private static List<@Nullable Object> readValues(DataInputStream in, int count)
      throws IOException, ReflectiveOperationException {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      values.add(readValue(in));
    }
    return values;
  }
}
