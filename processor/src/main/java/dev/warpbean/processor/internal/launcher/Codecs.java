package dev.warpbean.processor.internal.launcher;

import com.squareup.javapoet.ArrayTypeName;
import com.squareup.javapoet.ClassName;
import com.squareup.javapoet.CodeBlock;
import com.squareup.javapoet.FieldSpec;
import com.squareup.javapoet.MethodSpec;
import com.squareup.javapoet.NameAllocator;
import com.squareup.javapoet.ParameterizedTypeName;
import com.squareup.javapoet.TypeName;
import com.squareup.javapoet.TypeSpec;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Declarations;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/** Writes a launcher's {@code RecordCodec} constants, and the methods behind them. */
final class Codecs {
  private static final Pattern WORD_START =
      Pattern.compile("(?<=[a-z])(?=[A-Z])|(?<=[0-9])(?=[A-Z][a-z])");

  private final Declarations declarations;
  private final TypeSpec.Builder launcher;
  private final NameAllocator fields;
  private final Map<TypeName, String> constants = new HashMap<>();

  Codecs(Declarations declarations, TypeSpec.Builder launcher, NameAllocator fields) {
    this.declarations = declarations;
    this.launcher = launcher;
    this.fields = fields;
  }

  /** The name of the codec for a record or enum, which is added on first use. */
  String of(TypeMirror javaType, Type type) {
    String known = constants.get(TypeName.get(javaType));
    if (known != null) {
      return known;
    }
    DeclaredType declared = (DeclaredType) javaType;
    String constant = fields.newName(constantName(declared));
    constants.put(TypeName.get(javaType), constant);
    TypeName name = TypeName.get(javaType);
    MethodSpec.Builder encode = method("encode" + constant).addParameter(name, "value");
    MethodSpec.Builder decode = method("decode" + constant).returns(name);
    if (type instanceof Type.Struct struct) {
      record(declared, struct, encode, decode);
    } else {
      String values = fields.newName(constant + "_VALUES");
      launcher.addField(
          FieldSpec.builder(
                  ArrayTypeName.of(name), values, Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
              .initializer("$T.values()", name)
              .build());
      encode.addStatement("buffer.putInt(at, value.ordinal())");
      decode.addStatement("return $L[buffer.getInt(at)]", values);
    }
    launcher.addMethod(encode.build()).addMethod(decode.build());
    ClassName raw = ClassName.get((TypeElement) declared.asElement());
    launcher.addField(
        FieldSpec.builder(
                ParameterizedTypeName.get(RuntimeNames.CODEC, name),
                constant,
                Modifier.PUBLIC,
                Modifier.STATIC,
                Modifier.FINAL)
            .addJavadoc(
                "For device arrays of {@code $L}, as in {@code device.copyOf($L, values)}.\n",
                raw.simpleName(),
                constant)
            .initializer(
                "$T.<$T>codec($T.class, $S, $L,$W(buffer, at, value) -> encode$L(buffer, at,"
                    + " value),$W(buffer, at) -> decode$L(buffer, at))",
                RuntimeNames.SUPPORT,
                name,
                raw,
                Layout.describe(type),
                Layout.of(type).bytes(),
                constant,
                constant)
            .build());
    return constant;
  }

  private void record(
      DeclaredType javaType,
      Type.Struct struct,
      MethodSpec.Builder encode,
      MethodSpec.Builder decode) {
    List<TypeMirror> components = declarations.componentTypes(javaType);
    List<Long> offsets = Layout.of(struct).offsets();
    List<CodeBlock> arguments = new ArrayList<>();
    for (int i = 0; i < components.size(); i++) {
      Type.Field field = struct.fields().get(i);
      CodeBlock at = CodeBlock.of("at + $L", offsets.get(i));
      CodeBlock value = CodeBlock.of("value.$L()", field.name());
      if (field.type() instanceof Type.Primitive primitive) {
        String suffix = primitive.bytes() == 1 ? "" : RuntimeNames.capitalised(primitive);
        boolean flag = primitive == Type.Primitive.BOOLEAN;
        encode.addStatement(
            flag ? "buffer.put$L($L, (byte) ($L ? 1 : 0))" : "buffer.put$L($L, $L)",
            suffix,
            at,
            value);
        CodeBlock read =
            CodeBlock.of(flag ? "buffer.get$L($L) != 0" : "buffer.get$L($L)", suffix, at);
        // Boxed by hand, so that no other constructor matches better than the canonical one.
        arguments.add(
            components.get(i).getKind().isPrimitive()
                ? read
                : CodeBlock.of("$T.valueOf($L)", components.get(i), read));
      } else {
        String codec = of(components.get(i), field.type());
        encode.addStatement("encode$L(buffer, $L, $L)", codec, at, value);
        arguments.add(CodeBlock.of("decode$L(buffer, $L)", codec, at));
      }
    }
    if (components.isEmpty()) {
      encode.addStatement("$T.requireNonNull(value)", Objects.class);
    }
    decode.addStatement("return new $T($L)", javaType, CodeBlock.join(arguments, ",$W"));
  }

  private static MethodSpec.Builder method(String name) {
    return MethodSpec.methodBuilder(name)
        .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
        .addParameter(ByteBuffer.class, "buffer")
        .addParameter(int.class, "at");
  }

  private static String constantName(DeclaredType type) {
    String name = inCapitals(type);
    // A field of the class's own name would hide the class.
    return type.asElement().getSimpleName().contentEquals(name) ? name + "_CODEC" : name;
  }

  /** As {@code BODY_STATE}, {@code VEC3D}, and {@code PAIR_FLOAT_LONG} for a generic record. */
  private static String inCapitals(DeclaredType type) {
    String words = WORD_START.matcher(type.asElement().getSimpleName()).replaceAll("_");
    StringJoiner name = new StringJoiner("_").add(words.toUpperCase(Locale.ROOT));
    for (TypeMirror argument : type.getTypeArguments()) {
      name.add(argument instanceof DeclaredType declared ? inCapitals(declared) : "ARRAY");
    }
    return name.toString();
  }
}
