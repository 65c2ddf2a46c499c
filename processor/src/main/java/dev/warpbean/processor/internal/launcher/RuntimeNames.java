package dev.warpbean.processor.internal.launcher;

import com.squareup.javapoet.ClassName;
import com.squareup.javapoet.CodeBlock;
import com.squareup.javapoet.ParameterizedTypeName;
import com.squareup.javapoet.TypeName;
import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Kernel;
import java.util.Objects;

/** The runtime's classes, which the processor does not load. */
final class RuntimeNames {
  private static final String PACKAGE = "dev.warpbean.runtime";

  static final ClassName DEVICE = ClassName.get(PACKAGE, "Device");
  static final ClassName STREAM = ClassName.get(PACKAGE, "Stream");
  static final ClassName DEVICE_INTS = ClassName.get(PACKAGE, "DeviceInts");
  static final ClassName LAUNCH = ClassName.get(PACKAGE, "Launch");
  static final ClassName LEAGUE = ClassName.get(PACKAGE, "League");
  static final ClassName KERNEL_INFO = ClassName.get(PACKAGE, "KernelInfo");
  static final ClassName KERNEL_EXCEPTION = ClassName.get(PACKAGE, "KernelException");
  static final ClassName CODEC = ClassName.get(PACKAGE, "RecordCodec");
  static final ClassName SUPPORT = ClassName.get(PACKAGE, "LauncherSupport");

  private RuntimeNames() {}

  static TypeName deviceArray(Kernel.Parameter parameter) {
    if (parameter.plainType() instanceof Type.Primitive primitive) {
      return ClassName.get(PACKAGE, "Device" + capitalised(primitive) + "s");
    } else if (parameter.plainType() instanceof Type.Struct struct
        && Builtins.isNarrowFloat(struct)) {
      return ClassName.get(
          PACKAGE, struct.name().equals(Builtins.HALF) ? "DeviceHalves" : "DeviceBFloat16s");
    }
    return ParameterizedTypeName.get(
        ClassName.get(PACKAGE, "DeviceRecords"), TypeName.get(parameter.plainJavaType()));
  }

  /** To the runtime, no result means that it should make one. */
  static CodeBlock requireResult(String name) {
    return CodeBlock.of("$T.requireNonNull($L, $S)", Objects.class, name, "The result is null.");
  }

  /** For a null that the runtime would not see, or would take for a value. */
  static CodeBlock requireArgument(String value, String name, String kernel) {
    return CodeBlock.of(
        "$T.requireNonNull($L, $S)",
        Objects.class,
        value,
        "Argument '" + name + "' of " + kernel + " is null.");
  }

  static String capitalised(Type.Primitive primitive) {
    return primitive.name().charAt(0) + primitive.label().substring(1);
  }
}
