package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * A valid kernel's signature and options.
 *
 * @param name from the annotation, or else the method's
 * @param block the declared three sizes, or none
 * @param residentBlocks how many blocks must fit on a multiprocessor; 0 for any number
 * @param constructor the canonical one, if a record owns the kernel
 * @param parameters as a launch passes them, so with the receiver or its components first, and
 *     without the team
 * @param team whether the method's first parameter is a team
 * @param reduction of the values that the teams return, if they do
 */
public record Kernel(
    ExecutableElement method,
    MethodRef ref,
    String name,
    boolean namedByUser,
    List<Integer> block,
    int residentBlocks,
    Mode mode,
    Receiver receiver,
    @Nullable MethodRef constructor,
    List<Parameter> parameters,
    boolean team,
    @Nullable ReduceFunction reduction) {
  /** How an instance kernel gets its record. */
  public enum Receiver {
    NONE,
    BY_VALUE,
    /** The record holds arrays, so it is made anew from its components on the device. */
    BY_COMPONENTS
  }

  /** Something that crosses between the host and a device. */
  public record Parameter(String name, TypeMirror javaType, Type type) {
    /** The type of the value, or of an array's elements. */
    public Type plainType() {
      return type.isView() ? type.parts().get(0) : type;
    }

    /** As {@link #plainType}, in Java. */
    public TypeMirror plainJavaType() {
      TypeMirror plain = javaType;
      while (plain instanceof ArrayType array) {
        plain = array.getComponentType();
      }
      return type instanceof Type.Span ? ((DeclaredType) plain).getTypeArguments().get(0) : plain;
    }
  }

  /** How many of the parameters stand for the receiver. */
  public int receiverParameters() {
    return parameters.size() - method.getParameters().size() + (team ? 1 : 0);
  }

  public String label() {
    return MethodRef.simpleName(ref.owner()) + "." + name;
  }
}
