package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.internal.data.InstanceFields;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.manifest.Entries;
import dev.warpbean.runtime.internal.manifest.LauncherDescriptor;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one static field's value, in the layout that the manifest describes. The value comes
 * first, and after it the elements of each array that it holds.
 */
public final class StaticImage {
  private static final Structs.ArrayStruct ARRAY = Structs.arrayOfRank(1);
  private static final int WIDEST_ALIGNMENT = 16;
  private static final int MOST_BYTES = Integer.MAX_VALUE - 2 * WIDEST_ALIGNMENT;

  private final MethodHandles.Lookup launcher;
  private final int valueBytes;
  private final List<Integer> pointers = new ArrayList<>();
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private int size;

  @FunctionalInterface
  private interface Encoder {
    void write(Object value, int at) throws Unfit;

    default void writeNull(int at) throws Unfit {
      throw new Unfit(
          "is null, and a GPU holds no null except of a sealed type. Give it a value before the"
              + " kernel's first launch, or declare it with a sealed interface");
    }
  }

  /** Something in the value that a GPU cannot hold. Its path grows on the way out. */
  private static final class Unfit extends Exception {
    private static final long serialVersionUID = 1L;
    private String path = "";

    Unfit(String reason) {
      super(reason);
    }

    Unfit in(String step) {
      path = step + path;
      return this;
    }
  }

  /** Reads the field, which initialises its class. */
  public StaticImage(Entries field, MethodHandles.Lookup launcher) {
    this.launcher = launcher;
    Entries type = field.under("type");
    this.valueBytes = type.number("bytes");
    String name = field.text("class") + "." + field.text("field");
    try {
      List<Integer> sizes = field.numbers("sizes");
      write(
          sizes.isEmpty() ? encoder(type) : rectangle(type.under("element"), sizes),
          value(field),
          reserve(valueBytes));
    } catch (Unfit unfit) {
      throw new DeviceException(
          "Cannot copy "
              + name
              + " to the GPU: "
              + field.text("field")
              + unfit.path
              + " "
              + unfit.getMessage()
              + ".");
    } catch (ReflectiveOperationException e) {
      throw new DeviceException(
          "Cannot copy "
              + name
              + " to the GPU: "
              + e
              + ". Rebuild the kernels against the classes that they run with; in a module, open"
              + " the package.",
          e);
    }
  }

  /** All of it, for a copy that starts at {@code address}. */
  public ByteBuffer at(long address) {
    ByteBuffer placed =
        ByteBuffer.allocate(size).order(ByteOrder.nativeOrder()).put(0, bytes, 0, size);
    pointers.forEach(pointer -> placed.putLong(pointer, address + placed.getLong(pointer)));
    return placed;
  }

  public int size() {
    return size;
  }

  public int valueBytes() {
    return valueBytes;
  }

  /** Where the elements start, if the value is an array. */
  public int firstElement() {
    return (int) bytes.getLong(ARRAY.data());
  }

  boolean holdsArrays() {
    return !pointers.isEmpty();
  }

  private @Nullable Object value(Entries field) throws ReflectiveOperationException {
    Class<?> owner = load(field.text("class"));
    Field declared = owner.getDeclaredField(field.text("field"));
    VarHandle handle = access(owner).unreflectVarHandle(declared);
    return Modifier.isStatic(declared.getModifiers())
        ? handle.get()
        : Arrays.stream(owner.getEnumConstants())
            .map(constant -> (Object) handle.get(constant))
            .toArray();
  }

  @SuppressWarnings("EnumOrdinal") // On a device an enum is its ordinal.
  private Encoder encoder(Entries type) throws ReflectiveOperationException {
    if (type.has("primitive")) {
      PrimitiveType primitive = type.parsed("primitive", PrimitiveType::ofLayout);
      return ofClass(
          boxOf(type),
          (value, at) -> bytes.put(at, primitive.encoded(value), 0, primitive.bytes()));
    } else if (type.has("enum")) {
      return ofClass(
          load(type.text("enum")), (value, at) -> bytes.putInt(at, ((Enum<?>) value).ordinal()));
    } else if (type.has("record")) {
      return struct(type);
    } else if (type.has("case.count") || type.has("null")) {
      return new Union(type.has("null") ? List.of() : type.list("case"));
    } else if (type.has("text")) {
      return (value, at) -> {
        if (!value.equals(type.text("text"))) {
          throw new Unfit("is " + value + ", but the kernels were built for " + type.text("text"));
        }
      };
    }
    Entries element = type.under("element");
    Encoder row = row(element);
    return (array, at) -> row.write(array, newArray(element, Array.getLength(array), at));
  }

  /** A record or an object, from its fields, since kernels run its accessors themselves. */
  private Encoder struct(Entries type) throws ReflectiveOperationException {
    Class<?> owner = load(type.text("record"));
    Map<String, Field> fields = InstanceFields.of(owner);
    List<Encoder> parts = new ArrayList<>();
    for (Entries part : type.list("part")) {
      if (part.has("skipped")) {
        continue;
      }
      String name = part.text("name");
      Field field = fields.get(name);
      if (field == null) {
        throw new NoSuchFieldException(name);
      }
      VarHandle component = access(field.getDeclaringClass()).unreflectVarHandle(field);
      Encoder encoder = encoder(part);
      int offset = part.number("offset");
      parts.add(
          (value, at) -> {
            try {
              write(encoder, (Object) component.get(value), at + offset);
            } catch (Unfit unfit) {
              throw unfit.in("." + name);
            }
          });
    }
    return ofClass(
        owner,
        (value, at) -> {
          for (Encoder part : parts) {
            part.write(value, at);
          }
        });
  }

  /**
   * A value of one of several types: the number of its case, where null is 0, and then that case.
   */
  private final class Union implements Encoder {
    private final List<Entries> cases;
    private final List<Encoder> encoders = new ArrayList<>();

    /** By class; a string by itself, and any array by {@code Array}. */
    private final Map<Object, Integer> indices = new HashMap<>();

    Union(List<Entries> cases) throws ReflectiveOperationException {
      this.cases = cases;
      for (Entries each : cases) {
        indices.put(
            each.has("text")
                ? each.text("text")
                : each.has("primitive")
                    ? boxOf(each)
                    : each.has("element.bytes")
                        ? Array.class
                        : load(each.text(each.has("enum") ? "enum" : "record")),
            encoders.size());
        encoders.add(encoder(each));
      }
    }

    @Override
    public void write(Object value, int at) throws Unfit {
      Integer index =
          indices.get(
              value instanceof String
                  ? value
                  : value.getClass().isArray() ? Array.class : classOf(value));
      if (index == null) {
        throw new Unfit(
            "is a "
                + classOf(value).getName()
                + ", which is not among the classes that the kernels were built for");
      }
      bytes.putInt(at, cases.get(index).number("tag"));
      for (int i = 0; i < cases.size(); i++) {
        int own = at + cases.get(i).number("offset");
        if (i == index) {
          encoders.get(i).write(value, own);
        } else {
          blank(cases.get(i), own);
        }
      }
    }

    @Override
    public void writeNull(int at) throws Unfit {
      blankAll(cases, at);
    }
  }

  /** An array whose sizes the build took from its initialiser, as one run of elements. */
  private Encoder rectangle(Entries element, List<Integer> sizes)
      throws ReflectiveOperationException {
    Encoder rows = row(element);
    long length = 1;
    for (int dimension = sizes.size() - 1; dimension >= 0; dimension--) {
      Encoder inner =
          dimension == sizes.size() - 1 ? rows : each(rows, length * element.number("bytes"));
      int expected = sizes.get(dimension);
      rows =
          (array, at) -> {
            if (Array.getLength(array) != expected) {
              throw new Unfit(
                  "has "
                      + Array.getLength(array)
                      + " elements, but the kernels were built for the "
                      + expected
                      + " of its initialiser. If rows are replaced, do that in its own class;"
                      + " otherwise rebuild the kernels");
            }
            inner.write(array, at);
          };
      length *= expected;
    }
    Encoder all = rows;
    long count = length;
    return (array, at) -> all.write(array, newArray(element, count, at));
  }

  private Encoder row(Entries element) throws ReflectiveOperationException {
    Encoder oneByOne = each(encoder(element), element.number("bytes"));
    return (array, at) -> {
      if (array instanceof Object[]) {
        oneByOne.write(array, at);
      } else if (!element.has("primitive")
          || element.parsed("primitive", PrimitiveType::ofLayout) != PrimitiveType.ofArray(array)) {
        throw new Unfit(
            "is a " + array.getClass().getSimpleName() + ", which the kernels were not built for");
      } else {
        PrimitiveType.ofArray(array).encode(array, 0, Array.getLength(array), bytes, at);
      }
    };
  }

  private static Encoder each(Encoder element, long stride) {
    return (array, at) -> {
      Object[] values = (Object[]) array;
      for (int i = 0; i < values.length; i++) {
        try {
          write(element, values[i], (int) (at + i * stride));
        } catch (Unfit unfit) {
          throw unfit.in("[" + i + "]");
        }
      }
    };
  }

  /**
   * Makes room for an array's elements, points the array at {@code at} to it, and gives its start.
   */
  private int newArray(Entries element, long length, int at) throws Unfit {
    // A failed check goes on with element 0, so even an empty array has one.
    int first = reserve(Math.max(1, length) * element.number("bytes"));
    if (length == 0) {
      blank(element, first);
    }
    pointers.add(at + ARRAY.data());
    bytes.putLong(at + ARRAY.data(), first).putInt(at + ARRAY.sizes()[0], (int) length);
    return first;
  }

  /** Zeros will do, except where an array must point somewhere. */
  private void blank(Entries type, int at) throws Unfit {
    if (type.has("element.bytes")) {
      newArray(type.under("element"), 0, at);
    } else if (type.has("record")) {
      blankAll(type.list("part"), at);
    } else if (type.has("case.count")) {
      blankAll(type.list("case"), at);
    }
  }

  private void blankAll(List<Entries> parts, int at) throws Unfit {
    for (Entries part : parts) {
      blank(part, at + part.number("offset"));
    }
  }

  private int reserve(long count) throws Unfit {
    int first = (size + WIDEST_ALIGNMENT - 1) & -WIDEST_ALIGNMENT;
    if (first + count > MOST_BYTES) {
      throw new Unfit("takes 2 GiB or more. Pass it as a device array");
    }
    size = (int) (first + count);
    if (size > bytes.capacity()) {
      int capacity = (int) Math.min(MOST_BYTES, Math.max(size, 2L * bytes.capacity()));
      bytes =
          ByteBuffer.allocate(capacity)
              .order(ByteOrder.nativeOrder())
              .put(0, bytes, 0, bytes.capacity());
    }
    return first;
  }

  private static void write(Encoder encoder, @Nullable Object value, int at) throws Unfit {
    if (value == null) {
      encoder.writeNull(at);
    } else {
      encoder.write(value, at);
    }
  }

  private static Encoder ofClass(Class<?> expected, Encoder encoder) {
    return (value, at) -> {
      if (classOf(value) != expected) {
        throw new Unfit(
            "is a "
                + value.getClass().getName()
                + ", but the kernels were built for "
                + expected.getName()
                + ". If it may be of a subclass, seal that class");
      }
      encoder.write(value, at);
    };
  }

  private static Class<?> boxOf(Entries primitive) {
    return MethodType.methodType(primitive.parsed("primitive", PrimitiveType::ofLayout).javaClass())
        .wrap()
        .returnType();
  }

  /** An enum's constant with a body has a class of its own. */
  private static Class<?> classOf(Object value) {
    return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, launcher.lookupClass().getClassLoader());
  }

  private MethodHandles.Lookup access(Class<?> type) throws IllegalAccessException {
    return LauncherDescriptor.lookupIn(type, launcher);
  }
}
