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
 * @param instance whether it is a method of a record, which is then the first argument
 * @param arguments without the team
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
    boolean instance,
    List<Argument> arguments,
    Entry.Role role,
    @Nullable ReduceFunction reduction) {
  /** Something that crosses between the host and a device. */
  public record Parameter(String name, TypeMirror javaType, Type type) implements Argument {
    @Override
    public List<Parameter> parameters() {
      return List.of(this);
    }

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

  /** Whether the method's first parameter is a team. */
  public boolean team() {
    return role == Entry.Role.TEAM;
  }

  /** As a launch passes them. */
  public List<Parameter> parameters() {
    return Argument.parametersOf(arguments);
  }

  public String label() {
    return MethodRef.simpleName(ref.owner()) + "." + name;
  }
}
