package dev.warpbean.processor.internal.emit;

import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.UnknownNodeException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Declares the constant memory that static fields are copied to, and describes it for the manifest.
 */
final class Statics {
  private static final int MOST_COPY_BYTES = 4 << 10;

  /** Half of what CUDA gives a file, which leaves room for the other fields and for bound code. */
  private static final int MOST_BYTES_OF_COPIES = 32 << 10;

  private final Unit unit;
  private final Map<Op.Static, Symbol> symbols = new LinkedHashMap<>();
  private final Map<Op.Static, String> copies = new HashMap<>();
  private long bytesOfCopies;

  /** An array of known sizes is stored flat, whatever its rank. */
  private record Symbol(int number, String name, Type stored) {}

  Statics(Unit unit) {
    this.unit = unit;
  }

  String symbol(Op.Static field, Type type) {
    Symbol symbol = symbols.get(field);
    if (symbol == null) {
      Type stored = type instanceof Type.Array array ? new Type.Array(array.element(), 1) : type;
      symbol = new Symbol(symbols.size(), declare(field, "_static", stored, ""), stored);
      symbols.put(field, symbol);
    }
    return symbol.name;
  }

  /** An element of a table, from a second copy in constant memory if there is room for one. */
  Code broadcast(Op.Static table, Type element, Code cell) {
    String original = symbol(table, new Type.Array(element, 1));
    long length = Unit.capacity(table.sizes());
    long bytes = length * Layout.of(element).bytes();
    if (!copies.containsKey(table)
        && bytes <= MOST_COPY_BYTES
        && bytesOfCopies + bytes <= MOST_BYTES_OF_COPIES) {
      bytesOfCopies += bytes;
      copies.put(table, declare(table, "_copy", element, "[" + length + "]"));
    }
    String copy = copies.get(table);
    return copy == null
        ? cell
        : Code.primary(copy + "[&" + cell.text() + " - " + original + ".data]");
  }

  private String declare(Op.Static field, String ending, Type type, String dimension) {
    String typeName = unit.types.name(type);
    String name = unit.names.global(field.field().label() + ending);
    unit.declare("extern \"C\" { __constant__ " + typeName + " " + name + dimension + "; }");
    return name;
  }

  Map<String, String> entries(Program program) {
    Map<String, String> entries = new HashMap<>();
    entries.put("static.count", Integer.toString(symbols.size()));
    symbols.forEach(
        (field, symbol) -> {
          String key = "static." + symbol.number + ".";
          entries.put(key + "class", field.field().owner());
          entries.put(key + "field", field.field().name());
          entries.put(key + "symbol", symbol.name);
          entries.put(key + "sizes", joined(field.sizes()));
          if (copies.containsKey(field)) {
            entries.put(key + "copy", copies.get(field));
          }
          describe(symbol.stored, key + "type.", entries);
        });
    for (int i = 0; i < program.kernels().size() && !symbols.isEmpty(); i++) {
      List<Integer> used =
          program.applicationsIn(program.reachedFrom(program.kernels().get(i), true)).stream()
              .map(apply -> symbols.get(apply.op()))
              .filter(Objects::nonNull)
              .map(Symbol::number)
              .distinct()
              .toList();
      entries.put("kernel." + i + ".statics", joined(used));
    }
    return entries;
  }

  private static void describe(Type type, String key, Map<String, String> entries) {
    Layout layout = Layout.of(type);
    entries.put(key + "bytes", Long.toString(layout.bytes()));
    if (type instanceof Type.Primitive) {
      entries.put(key + "primitive", type.label());
    } else if (type instanceof Type.Enumeration enumeration) {
      entries.put(key + "enum", enumeration.name());
    } else if (type instanceof Type.Array array) {
      describe(array.element(), key + "element.", entries);
    } else if (type instanceof Type.Text text) {
      entries.put(key + "text", text.text());
    } else if (type == Type.Null.NULL) {
      entries.put(key + "null", "true");
    } else if (type instanceof Type.Struct gap && gap.isUnknown()) {
      entries.put(key + "skipped", "true");
    } else if (type instanceof Type.Struct record) {
      entries.put(key + "record", record.name());
      entries.put(key + "part.count", Integer.toString(record.fields().size()));
      for (int i = 0; i < record.fields().size(); i++) {
        String part = key + "part." + i + ".";
        entries.put(part + "name", record.fields().get(i).name());
        entries.put(part + "offset", layout.offsets().get(i).toString());
        describe(record.fields().get(i).type(), part, entries);
      }
    } else if (type instanceof Type.Union union) {
      describeCases(union, layout, key, entries);
    } else {
      throw new UnknownNodeException(type);
    }
  }

  /** Null, which is the first case, has nothing to describe. */
  private static void describeCases(
      Type.Union union, Layout layout, String key, Map<String, String> entries) {
    entries.put(key + "case.count", Integer.toString(union.cases().size() - 1));
    for (int tag = 1; tag < union.cases().size(); tag++) {
      String own = key + "case." + (tag - 1) + ".";
      entries.put(own + "tag", Integer.toString(tag));
      // Where cases lie one after another, the tag is first among the offsets, and text has none.
      long place =
          union.cases().subList(0, tag + 1).stream().filter(each -> !each.isSingleValue()).count();
      entries.put(own + "offset", layout.offsets().get((int) place).toString());
      describe(union.cases().get(tag), own, entries);
    }
  }

  private static String joined(List<Integer> numbers) {
    return numbers.stream().map(String::valueOf).collect(Collectors.joining(" "));
  }
}
