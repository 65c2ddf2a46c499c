package dev.warpbean.processor.internal.emit;

import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Names types, and defines each struct, union and enum on its first use. */
final class CppTypes {
  private static final int MOST_CASES_IN_NAME = 3;

  private final Unit unit;
  private final Map<Type, Definition> definitions = new HashMap<>();

  /** A struct may hold a reference to one that holds it, so objects are defined last. */
  private final Deque<Type.Struct> undefinedObjects = new ArrayDeque<>();

  private final Map<Type, String> names = new HashMap<>();
  private boolean defining;

  private record Definition(String name, List<String> members) {}

  CppTypes(Unit unit) {
    this.unit = unit;
  }

  static String name(Type.Primitive type) {
    return switch (type) {
      case BOOLEAN -> "bool";
      case BYTE -> "signed char";
      case CHAR -> "unsigned short";
      case LONG -> "long long";
      case VOID, SHORT, INT, FLOAT, DOUBLE -> type.label();
    };
  }

  String name(Type type) {
    if (type instanceof Type.Primitive primitive) {
      return name(primitive);
    } else if (type instanceof Type.Array array) {
      return "wb::Array"
          + (array.rank() == 1 ? "" : array.rank())
          + "<"
          + name(array.element())
          + ">";
    } else if (type instanceof Type.Span span) {
      return "wb::Span<" + name(span.element()) + ">";
    } else if (type instanceof Type.Tile tile) {
      String full = tile.template() + "<" + name(tile.element()) + ", " + tile.arguments() + ">";
      return unit.global(
          tile,
          "Tile_of_" + tile.element().label(),
          alias -> "using " + alias + " = " + full + ";");
    } else if (type instanceof Type.Foreign foreign) {
      unit.includes.addAll(foreign.includes());
      return foreign.code();
    } else if (type.isSingleValue()) {
      return "wb::Known";
    } else if (type instanceof Type.Reference reference) {
      return objectName(reference.target()) + "*";
    }
    return definition(type).name;
  }

  private String objectName(Type.Struct object) {
    if (!defining) {
      return name(object);
    } else if (!definitions.containsKey(object) && !undefinedObjects.contains(object)) {
      undefinedObjects.add(object);
      unit.declare("struct " + ownName(object) + ";");
    }
    return ownName(object);
  }

  private String ownName(Type type) {
    return names.computeIfAbsent(
        type,
        absent ->
            unit.names.global(
                type instanceof Type.Union union && union.cases().size() > MOST_CASES_IN_NAME
                    ? union.cases().get(1).label() + " or other"
                    : type.label()));
  }

  /** A struct's field, a union's case or an enum's constant. */
  String member(Type type, int index) {
    return definition(type).members.get(index);
  }

  private Definition definition(Type type) {
    Definition definition = definitions.get(type);
    if (definition == null) {
      boolean outermost = !defining;
      defining = true;
      definition =
          type instanceof Type.Struct struct
              ? define(struct)
              : type instanceof Type.Union union ? define(union) : define((Type.Enumeration) type);
      definitions.put(type, definition);
      while (outermost && !undefinedObjects.isEmpty()) {
        definition(undefinedObjects.element());
        undefinedObjects.remove();
      }
      defining = !outermost;
    }
    return definition;
  }

  private Definition define(Type.Enumeration type) {
    Definition definition =
        new Definition(unit.names.global(type.label()), Names.members(type.constants()));
    unit.declare(
        "enum class "
            + definition.name
            + " : int { "
            + String.join(", ", definition.members)
            + " };");
    return definition;
  }

  private Definition define(Type.Struct type) {
    List<String> members = Names.members(type.fields().stream().map(Type.Field::name).toList());
    List<String> fields = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      fields.add(unhidden(name(type.parts().get(i)), members) + " " + members.get(i) + ";");
    }
    declareStruct(type, fields, "");
    return new Definition(ownName(type), members);
  }

  /** Each case has a function that makes the union from it, named as {@link #maker} says. */
  private Definition define(Type.Union type) {
    List<String> members =
        IntStream.range(0, type.cases().size()).mapToObj(tag -> "wb_case" + tag).toList();
    List<String> caseTypes = type.cases().stream().map(this::name).toList();
    String own = ownName(type);
    List<String> cases = new ArrayList<>();
    StringBuilder makers = new StringBuilder();
    for (int tag = 0; tag < members.size(); tag++) {
      boolean stored = !type.cases().get(tag).isSingleValue();
      if (stored) {
        cases.add(caseTypes.get(tag) + " " + members.get(tag) + ";");
      }
      makers.append(
          String.format(
              Locale.ROOT,
              "  static WB_INLINE %1$s wb_make%2$d(%3$s wb_value) { %1$s wb_made{%2$d}; %4$sreturn"
                  + " wb_made; }\n",
              own,
              tag,
              caseTypes.get(tag),
              stored ? "wb_made." + members.get(tag) + " = wb_value; " : ""));
    }
    List<String> fields = new ArrayList<>(List.of("int wb_tag;"));
    fields.addAll(
        type.overlaps()
            ? // The first member is the one that {} zeroes.
            List.of(
                "union { char wb_bytes["
                    + (Layout.of(type).bytes() - Layout.of(type).offsets().get(0))
                    + "]; "
                    + String.join(" ", cases)
                    + " };")
            : cases);
    declareStruct(type, fields, makers.toString());
    return new Definition(own, members);
  }

  /** The function that takes a value of one of the union's cases, and gives the union. */
  String maker(Type union, int tag) {
    return name(union) + "::wb_make" + tag;
  }

  private void declareStruct(Type type, List<String> fields, String functions) {
    String own = ownName(type);
    Layout layout = type.isPlain() ? Layout.of(type) : null;
    unit.declare(
        "struct "
            + (layout == null ? "" : "alignas(" + layout.alignment() + ") ")
            + own
            + (fields.isEmpty() ? " {" : " {\n")
            + fields.stream().map(field -> "  " + field + "\n").collect(Collectors.joining())
            + functions
            + "};"
            + (layout == null
                ? ""
                : "\nstatic_assert(sizeof(" + own + ") == " + layout.bytes() + ");"));
  }

  /** Inside a struct, a field hides any type of its name. */
  private String unhidden(String type, List<String> fields) {
    return Collections.disjoint(fields, List.of(type.split("\\W+")))
        ? type
        : unit.global(
            List.of("alias", type), "wb_type", alias -> "using " + alias + " = " + type + ";");
  }
}
