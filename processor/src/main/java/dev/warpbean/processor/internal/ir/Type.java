package dev.warpbean.processor.internal.ir;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The type of a device value. A boxed primitive is the primitive. */
public sealed interface Type {

  enum Primitive implements Type {
    VOID(0),
    BOOLEAN(1),
    BYTE(1),
    CHAR(2),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8);

    private final int bytes;

    Primitive(int bytes) {
      this.bytes = bytes;
    }

    public int bytes() {
      return bytes;
    }

    /** As the JVM spells it. */
    public String descriptor() {
      return this == BOOLEAN ? "Z" : this == LONG ? "J" : name().substring(0, 1);
    }

    public boolean isFloating() {
      return this == FLOAT || this == DOUBLE;
    }

    /** Unary numeric promotion. */
    public Primitive promoted() {
      return this == BYTE || this == CHAR || this == SHORT ? INT : this;
    }

    /** Binary numeric promotion; the constants are in its order. */
    public Primitive promotedWith(Primitive other) {
      return compareTo(other) > 0 ? promoted() : other.promoted();
    }
  }

  /**
   * A record. After specialisation also a lambda's captured values, or an object that nothing
   * changes or compares with {@code ==}.
   */
  record Struct(String name, List<Field> fields) implements Type {
    /** Starts the name of what an {@link Op.Deferred} gives. */
    public static final String DEFERRED = "host#";

    private static final String UNKNOWN = "?";
    private static final String CHANGING = "?!";

    /** Stands for a part of a constant that cannot go to a device, and must not be read. */
    public static Struct unknown(String field) {
      return new Struct(UNKNOWN + field, List.of());
    }

    /** The same, for a field that may not keep the value that the device would get. */
    public static Struct changing(String field) {
      return new Struct(CHANGING + field, List.of());
    }

    public boolean isChanging() {
      return name.startsWith(CHANGING);
    }

    public boolean isDeferred() {
      return name.startsWith(DEFERRED);
    }

    public boolean isUnknown() {
      return name.startsWith(UNKNOWN);
    }

    /** Negative if there is no such field. */
    public int indexOf(String field) {
      return fields.stream().map(Field::name).toList().indexOf(field);
    }

    public Struct withParts(List<Type> types) {
      return new Struct(
          name,
          IntStream.range(0, types.size())
              .mapToObj(i -> new Field(fields.get(i).name, types.get(i)))
              .toList());
    }
  }

  record Field(String name, Type type) {}

  record Enumeration(String name, List<String> constants) implements Type {}

  /**
   * Rectangular, with one to three dimensions. Only in a static table can an element be an array.
   */
  record Array(Type element, int rank) implements Type {}

  record Span(Type element) implements Type {}

  /** A class that is bound to a C++ type. */
  record Foreign(String name, String code, List<String> includes, Meaning meaning) implements Type {
    public Foreign(String name, String code, List<String> includes) {
      this(name, code, includes, Meaning.OPAQUE);
    }
  }

  /**
   * A tile's value. Until the tiles' own pass, only its element is known.
   *
   * @param template the C++ template, which takes the element and then {@code arguments}
   */
  record Tile(Type element, String template, String arguments) implements Type {
    public static final String CLASS = "dev.warpbean.device.Tile";

    public Tile(Type element) {
      this(element, "", "");
    }
  }

  /** The type whose only value is null. */
  enum Null implements Type {
    NULL
  }

  /** The type whose only value is this string constant, or the {@code Class} of this name. */
  record Text(String text, boolean isClass) implements Type {}

  /**
   * A value of one of several types, with a tag that is the index of its case. Null is the first
   * case, if it is one.
   */
  record Union(List<Type> cases) implements Type {
    /** Of what gives no value, since it throws or never ends. */
    public static final Type NEVER = new Union(List.of());

    /** A single case stands for itself. No case may be a union. Jars hold the order of the tags. */
    public static Type of(Collection<? extends Type> cases) {
      List<Type> sorted =
          cases.stream()
              .map(Type.class::cast)
              .distinct()
              .sorted(
                  Comparator.comparing((Type each) -> each != Null.NULL)
                      .thenComparing(each -> !(each instanceof Enumeration))
                      .thenComparing(
                          each ->
                              each instanceof Struct struct
                                  ? struct.name
                                  : each instanceof Enumeration enumeration ? enumeration.name : "")
                      .thenComparing(Type::toString))
              .toList();
      return sorted.size() == 1 ? sorted.get(0) : new Union(sorted);
    }

    /** Whether its cases share their bytes. nvcc would lose track of addresses that did. */
    public boolean overlaps() {
      return isPlain() && cases.stream().filter(each -> !each.isSingleValue()).count() > 1;
    }
  }

  /**
   * The address of an object. An object may lead back to its own class, so these are equal only to
   * themselves, and have no {@link #parts}.
   */
  final class Reference implements Type {
    private final int number;
    private Struct target;

    /** {@code number} orders those of one class. */
    public Reference(Struct target, int number) {
      this.target = target;
      this.number = number;
    }

    public Struct target() {
      return target;
    }

    /** Specialisation finds ever more values that the fields can hold. */
    public void widen(Struct wider) {
      target = wider;
    }

    @Override
    public String toString() {
      return target.name + "@" + number;
    }
  }

  /** A type parameter. Specialisation removes these. */
  record Variable(String name) implements Type {}

  /** An interface or a class: the value that flows in decides. Specialisation removes these. */
  record Open(String name, List<Type> arguments) implements Type {
    public static final Type OBJECT = new Open("java.lang.Object", List.of());

    public static final String STRING_NAME = "java.lang.String";
    public static final Type STRING = new Open(STRING_NAME, List.of());

    /** The type of whatever has been refused. Nothing more is reported about such a value. */
    public static final Type INVALID = new Open("?invalid", List.of());
  }

  /** What indexing an array or span gives: an element, or a row. */
  default Type indexed() {
    if (this instanceof Array array) {
      return array.rank == 1 ? array.element : new Array(array.element, array.rank - 1);
    }
    return ((Span) this).element;
  }

  default Meaning meaning() {
    return Meaning.OPAQUE;
  }

  /** The types that a value of this one can turn out to have. */
  default List<Type> cases() {
    return List.of(this);
  }

  /** Whether the type alone says what the value is, so that nothing need be stored. */
  default boolean isSingleValue() {
    return this == Null.NULL || this instanceof Text || equals(Union.NEVER);
  }

  default boolean isClassObject() {
    return this instanceof Text text && text.isClass;
  }

  default boolean isView() {
    return this instanceof Array || this instanceof Span;
  }

  /** The types directly inside this one. */
  default List<Type> parts() {
    if (this instanceof Struct struct) {
      return struct.fields.stream().map(Field::type).toList();
    } else if (this instanceof Array array) {
      return List.of(array.element);
    } else if (this instanceof Span span) {
      return List.of(span.element);
    } else if (this instanceof Tile tile) {
      return List.of(tile.element);
    } else if (this instanceof Open open) {
      return open.arguments;
    } else if (this instanceof Union union) {
      return union.cases;
    } else if (this instanceof Primitive
        || this instanceof Enumeration
        || this instanceof Reference
        || isSingleValue()
        || this instanceof Foreign
        || this instanceof Variable) {
      return List.of();
    }
    throw new UnknownNodeException(this);
  }

  default boolean contains(Predicate<Type> test) {
    return test.test(this) || parts().stream().anyMatch(part -> part.contains(test));
  }

  default boolean isConcrete() {
    return !contains(type -> type instanceof Open || type instanceof Variable);
  }

  /** Whether it is only bytes, and so can be an array's element or cross to the host. */
  default boolean isPlain() {
    return isStorable() && !contains(Array.class::isInstance);
  }

  /** Whether the runtime can copy such a value from a static field. */
  default boolean isStorable() {
    return !contains(
        type ->
            !(type instanceof Primitive
                || type instanceof Struct
                || type instanceof Enumeration
                || type instanceof Union
                || type.isSingleValue()
                || type instanceof Array));
  }

  /** The same, with each array's rows as arrays of their own, which may differ in length. */
  default Type ragged() {
    if (this instanceof Array array) {
      return new Array(array.indexed().ragged(), 1);
    }
    List<Type> parts = parts().stream().map(Type::ragged).toList();
    return this instanceof Struct struct
        ? struct.withParts(parts)
        : this instanceof Union ? Union.of(parts) : this;
  }

  default boolean isRagged() {
    return this instanceof Array array && array.element instanceof Array;
  }

  /** As a message names it. */
  default String label() {
    if (this instanceof Primitive primitive) {
      return primitive.name().toLowerCase(Locale.ROOT);
    } else if (this instanceof Array array) {
      return array.element.label() + "[]".repeat(array.rank);
    } else if (this instanceof Span span) {
      return "Span<" + span.element.label() + ">";
    } else if (this instanceof Tile tile) {
      return "a tile of " + tile.element.label();
    } else if (this instanceof Struct struct) {
      return struct.isDeferred()
          ? "text or exception"
          : struct.isUnknown()
              ? struct.name.replaceFirst("^\\?!?", "")
              : MethodRef.simpleName(struct.name);
    } else if (this instanceof Enumeration enumeration) {
      return MethodRef.simpleName(enumeration.name);
    } else if (this instanceof Foreign foreign) {
      return MethodRef.simpleName(foreign.name);
    } else if (this instanceof Reference reference) {
      return reference.target.label();
    } else if (this instanceof Union union) {
      return union.cases.stream().map(Type::label).distinct().collect(Collectors.joining(" or "));
    } else if (isSingleValue()) {
      return this == Null.NULL ? "null" : "String";
    }
    return MethodRef.simpleName(this instanceof Open open ? open.name : ((Variable) this).name);
  }
}
