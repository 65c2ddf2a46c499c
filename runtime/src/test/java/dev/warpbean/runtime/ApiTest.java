package dev.warpbean.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Modifier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiTest {
  /** Otherwise reflection, and an inferred common type, cannot reach them. */
  @ParameterizedTest
  @ValueSource(classes = {DeviceFloats.class, PinnedArray.class, Device.class, Stream.class})
  void inheritedMethodsComeFromPublicClasses(Class<?> type) {
    assertThat(type.getMethods())
        .allMatch(method -> Modifier.isPublic(method.getDeclaringClass().getModifiers()));
  }
}
