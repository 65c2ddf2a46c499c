package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.ir.Mode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** One of Warpbean's annotations, read by name because the processor does not load them. */
public record Annotated(Map<String, Object> values) {
  public static final String KERNEL = "dev.warpbean.GpuKernel";
  public static final String TILES = "dev.warpbean.GpuTiles";
  public static final String MAP = "dev.warpbean.GpuMap";
  public static final String INDEX = "dev.warpbean.GpuMap.Index";
  public static final String REDUCE = "dev.warpbean.GpuReduce";
  public static final String FUNCTION = "dev.warpbean.GpuFunction";
  public static final String CUDA_CODE = "dev.warpbean.CudaCode";
  public static final String NO_INLINE = "dev.warpbean.NoInline";
  public static final String UNROLL = "dev.warpbean.Unroll";
  public static final String MAX_LENGTH = "dev.warpbean.MaxLength";
  public static final String INTRINSIC = "dev.warpbean.internal.Intrinsic";

  /** Mirrors the annotations' default. */
  private static final int CALL_DEPTH = 64;

  /** Those that give a class a launcher. */
  public static final List<String> LAUNCHED = List.of(KERNEL, TILES, MAP, REDUCE);

  public static Optional<Annotated> find(Element element, String annotation) {
    for (AnnotationMirror mirror : element.getAnnotationMirrors()) {
      if (((TypeElement) mirror.getAnnotationType().asElement())
          .getQualifiedName()
          .contentEquals(annotation)) {
        Map<String, Object> values = new HashMap<>();
        mirror
            .getElementValues()
            .forEach((key, value) -> values.put(key.getSimpleName().toString(), value.getValue()));
        return Optional.of(new Annotated(values));
      }
    }
    return Optional.empty();
  }

  /** Of a kernel of either kind. */
  public static Optional<Annotated> kernel(Element method) {
    return find(method, KERNEL).or(() -> find(method, TILES));
  }

  /** What is declared of one of Warpbean's own classes or methods, which may be nothing. */
  public static Annotated intrinsic(Element element) {
    return find(element, INTRINSIC).orElse(new Annotated(Map.of()));
  }

  /** A value of the wrong type counts as absent: javac reports it. */
  public <T> T get(String key, Class<T> type, T absent) {
    Object value = values.get(key);
    return type.isInstance(value) ? type.cast(value) : absent;
  }

  public String text(String key) {
    return get(key, String.class, "");
  }

  public <E extends Enum<E>> E choice(String key, E absent) {
    return values.get(key) instanceof VariableElement constant
        ? Enum.valueOf(absent.getDeclaringClass(), constant.getSimpleName().toString())
        : absent;
  }

  public <E extends Enum<E>> List<E> choices(String key, Class<E> type) {
    return list(key, VariableElement.class).stream()
        .map(constant -> Enum.valueOf(type, constant.getSimpleName().toString()))
        .toList();
  }

  public <T> List<T> list(String key, Class<T> type) {
    if (!(values.get(key) instanceof List<?> items)) {
      return List.of();
    }
    return items.stream()
        .map(item -> ((AnnotationValue) item).getValue())
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  /** The options of one of the {@link #LAUNCHED} annotations. */
  public Mode mode() {
    return new Mode(get("checks", Boolean.class, true), choice("math", Mode.Arithmetic.STRICT));
  }

  /** Of a method with one of the {@link #LAUNCHED} annotations. */
  public static int callDepth(Element method) {
    return LAUNCHED.stream()
        .flatMap(annotation -> find(method, annotation).stream())
        .mapToInt(options -> options.get("callDepth", Integer.class, CALL_DEPTH))
        .max()
        .orElseThrow();
  }
}
