package dev.warpbean.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import dev.warpbean.processor.internal.ir.Meaning;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** No intrinsic may lack a mapping. */
class IntrinsicsTest {
  /** The front end translates these itself, because they need constants or a new kernel. */
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "Shared\\..*|Span\\..*|Tile\\..*|FloatUnaryOperator\\..*|PrefixConsumer\\..*|ChildLaunch\\.run");

  @Test
  void everyPublicMethodOfTheDevicePackageIsBound() {
    Elements elements =
        ((JavacTask)
                ToolProvider.getSystemJavaCompiler().getTask(null, null, null, null, null, null))
            .getElements();
    Map<Boolean, List<String>> byBinding =
        ElementFilter.typesIn(
                elements.getPackageElement("dev.warpbean.device").getEnclosedElements())
            .stream()
            .filter(type -> Declarations.isOwn(type.getQualifiedName().toString()))
            // The methods of a record that are not bound are read from its class file.
            .filter(
                type -> type.getKind() != ElementKind.ENUM && type.getKind() != ElementKind.RECORD)
            .flatMap(type -> ElementFilter.methodsIn(type.getEnclosedElements()).stream())
            .filter(method -> method.getModifiers().contains(Modifier.PUBLIC))
            .collect(
                Collectors.partitioningBy(
                    method -> Annotated.find(method, Annotated.CUDA_CODE).isPresent(),
                    Collectors.mapping(
                        method ->
                            method.getEnclosingElement().getSimpleName()
                                + "."
                                + method.getSimpleName(),
                        Collectors.toList())));
    assertThat(byBinding.get(true)).contains("Block.sync", "Shuffles.shuffleXor", "Atomics.add");
    assertThat(byBinding.get(false)).allMatch(BUILT_IN.asMatchPredicate());
  }

  @Test
  void whatAnIntrinsicCanDeclareIsKnownToTheProcessor() {
    assertThat(names(Trait.values()))
        .containsAll(names(dev.warpbean.internal.Intrinsic.Trait.values()));
    assertThat(names(Meaning.values()))
        .containsAll(names(dev.warpbean.internal.Intrinsic.Meaning.values()));
    assertThat(names(Op.Effect.values())).isEqualTo(names(dev.warpbean.CudaCode.Effect.values()));
  }

  private static List<String> names(Enum<?>[] constants) {
    return Arrays.stream(constants).map(Enum::name).toList();
  }
}
