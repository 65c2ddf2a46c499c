package dev.warpbean.runtime.internal.cuda;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.internal.data.BlankObjects;
import dev.warpbean.runtime.internal.data.InstanceFields;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.manifest.Entries;
import dev.warpbean.runtime.internal.manifest.LauncherDescriptor;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes the arguments of a site from the numbers that a device has sent. It takes the steps that
 * the device has left to it, such as a library's call of {@code String.format}.
 */
final class HostValues {
  /** Shows in a message where the device could not send something. */
  private static final String MISSING = "?";

  private final MethodHandles.Lookup launcher;
  private final PrimitiveIterator.OfLong values;
  private boolean incomplete;

  /** A piece of the manifest, with the number that it takes or the pieces that are its operands. */
  private record Node(Entries piece, long bits, List<Node> operands) {}

  HostValues(MethodHandles.Lookup launcher, long[] values) {
    this.launcher = launcher;
    this.values = Arrays.stream(values).iterator();
  }

  boolean isIncomplete() {
    return incomplete;
  }

  /**
   * An argument of no pieces is null, and of one is that piece; more are joined as by {@code +}.
   */
  List<@Nullable Object> of(List<List<Entries>> arguments) throws Throwable {
    List<@Nullable Object> given = new ArrayList<>();
    for (List<Entries> argument : arguments) {
      List<@Nullable Object> parts = new ArrayList<>();
      for (Iterator<Entries> pieces = argument.iterator(); pieces.hasNext(); ) {
        parts.add(value(parse(pieces), null));
      }
      given.add(parts.size() > 1 ? joined(parts) : parts.isEmpty() ? null : parts.get(0));
    }
    return given;
  }

  Object construct(String className, String descriptor, List<@Nullable Object> arguments)
      throws Throwable {
    Class<?> type = load(className);
    return requireNonNull(
        invoke(access(type).findConstructor(type, signature(descriptor)), arguments));
  }

  private Node parse(Iterator<Entries> pieces) {
    Entries piece = pieces.next();
    List<Node> operands = new ArrayList<>();
    while (piece.has("step") && operands.size() < piece.number("operands")) {
      operands.add(parse(pieces));
    }
    return new Node(
        piece, piece.has("step") || piece.has("text") ? 0 : values.nextLong(), operands);
  }

  /** {@code it} is what the step {@code IT} stands for. */
  private @Nullable Object value(Node node, @Nullable Object it) throws Throwable {
    Entries piece = node.piece;
    if (!piece.has("step")) {
      return piece.has("text")
          ? piece.text("text")
          : piece.has("type")
              ? piece.parsed("type", PrimitiveType::ofLayout).box(node.bits)
              : piece.text("choice." + node.bits);
    }
    return switch (piece.text("step")) {
      case "IT" -> it;
      case "BITS" -> piece.parsed("name", PrimitiveType::ofLayout).box((long) requireNonNull(it));
      case "NULL" -> null;
      case "CLASS" -> load(piece.text("class"));
      case "MISSING" -> missing();
      case "CASE" -> value(node.operands.get(1 + (int) node.operands.get(0).bits), it);
      case "FIRST" -> first(node.operands.get(0), node.operands.get(1), it);
      case "THEN" -> {
        Object last = it;
        for (Node step : node.operands) {
          last = value(step, last);
        }
        yield last;
      }
      default -> made(piece, operands(node.operands, it));
    };
  }

  private List<@Nullable Object> operands(List<Node> nodes, @Nullable Object it) throws Throwable {
    List<@Nullable Object> operands = new ArrayList<>();
    for (Node node : nodes) {
      try {
        operands.add(value(node, it));
      } catch (RuntimeException e) {
        if (!incomplete) {
          throw e;
        }
        // The library's code has tripped over a gap, which must not cost the exception its class.
        operands.add(MISSING);
      }
    }
    return operands;
  }

  private @Nullable Object made(Entries step, List<@Nullable Object> operands) throws Throwable {
    return switch (step.text("step")) {
      case "ALSO" -> operands.get(0);
      case "JOIN" -> joined(operands);
      case "ARRAY" -> array(signature("()" + step.text("descriptor")).returnType(), operands);
      case "ENUM" ->
          load(step.text("class")).getEnumConstants()[(int) requireNonNull(operands.get(0))];
      case "NEW" -> construct(step.text("class"), step.text("descriptor"), operands);
      case "OBJECT" -> object(step, operands);
      default -> invoke(member(step), operands);
    };
  }

  private MethodHandle member(Entries step) throws ReflectiveOperationException {
    Class<?> owner = load(step.text("class"));
    String name = step.text("name");
    String descriptor = step.text("descriptor");
    return switch (step.text("step")) {
      case "FIELD" ->
          access(owner).findStaticGetter(owner, name, signature("()" + descriptor).returnType());
      case "STATIC" -> access(owner).findStatic(owner, name, signature(descriptor));
      default -> access(owner).findVirtual(owner, name, signature(descriptor));
    };
  }

  private @Nullable Object first(Node length, Node all, @Nullable Object it) throws Throwable {
    int wanted = (int) length.bits;
    incomplete |= length.piece.has("step") || wanted > all.operands.size();
    return value(
        new Node(all.piece, 0, all.operands.subList(0, Math.min(wanted, all.operands.size()))), it);
  }

  private Object array(Class<?> type, List<@Nullable Object> elements)
      throws ReflectiveOperationException {
    Class<?> element = type.getComponentType();
    Object array = Array.newInstance(element, elements.size());
    for (int i = 0; i < elements.size(); i++) {
      Array.set(array, i, fitted(elements.get(i), element));
    }
    return array;
  }

  /** A copy of a device's object. No constructor runs, except a record's. */
  private @Nullable Object object(Entries step, List<@Nullable Object> parts) throws Throwable {
    try {
      Class<?> type = load(step.text("class"));
      if (type.isRecord()) {
        List<Class<?>> components =
            Arrays.stream(type.getRecordComponents())
                .<Class<?>>map(RecordComponent::getType)
                .toList();
        return invoke(
            access(type).findConstructor(type, MethodType.methodType(void.class, components)),
            parts);
      }
      Object object = BlankObjects.of(type);
      Map<String, Field> fields = InstanceFields.of(type);
      for (int i = 0; i < parts.size(); i++) {
        Field field = fields.get(step.text("name").split(";", -1)[i]);
        if (field != null && field.trySetAccessible()) {
          field.set(object, fitted(parts.get(i), field.getType()));
        } else {
          incomplete = true;
        }
      }
      return object;
    } catch (ReflectiveOperationException | DeviceException outOfReach) {
      return missing();
    }
  }

  private @Nullable Object invoke(MethodHandle method, List<@Nullable Object> arguments)
      throws Throwable {
    List<@Nullable Object> fitted = new ArrayList<>();
    for (Object argument : arguments) {
      fitted.add(fitted(argument, method.type().parameterType(fitted.size())));
    }
    return method.asFixedArity().invokeWithArguments(fitted);
  }

  /** A device has an array of any objects as one kind, and an object's text as the object. */
  private @Nullable Object fitted(@Nullable Object value, Class<?> type)
      throws ReflectiveOperationException {
    if (type.isPrimitive()
        ? value != null && PrimitiveType.ofBox(value).isPresent()
        : value == null || type.isInstance(value)) {
      return value;
    } else if (type == String.class) {
      return String.valueOf(value);

    } else if (type.isArray() && value instanceof Object[] elements) {
      return array(type, Arrays.asList(elements));
    } else if (type.isArray() && value != null && value.getClass().isArray()) {
      List<@Nullable Object> boxes = new ArrayList<>();
      for (int i = 0; i < Array.getLength(value); i++) {
        boxes.add(Array.get(value, i));
      }
      return array(type, boxes);
    }
    incomplete = true;
    return Array.get(Array.newInstance(type, 1), 0);
  }

  private Object missing() {
    incomplete = true;
    return MISSING;
  }

  private static String joined(List<@Nullable Object> parts) {
    return parts.stream().map(String::valueOf).collect(Collectors.joining());
  }

  private MethodType signature(String descriptor) {
    return MethodType.fromMethodDescriptorString(
        descriptor, launcher.lookupClass().getClassLoader());
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, launcher.lookupClass().getClassLoader());
  }

  private MethodHandles.Lookup access(Class<?> type) throws IllegalAccessException {
    return LauncherDescriptor.lookupIn(type, launcher);
  }
}
