package dev.warpbean.runtime.internal.data;

import static java.util.Objects.requireNonNull;

import dev.warpbean.device.BFloat16;
import dev.warpbean.device.Half;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code Half} and {@code BFloat16} as elements. Decoding them makes no objects. */
public enum NarrowFloats {
  HALF(Half.class, "DeviceHalves"),
  BFLOAT16(BFloat16.class, "DeviceBFloat16s");

  @SuppressWarnings("ImmutableEnumChecker") // Its codec has no state.
  public final RecordType<?> type;

  public final String arrayClassName;

  NarrowFloats(Class<?> javaClass, String arrayClassName) {
    this.arrayClassName = arrayClassName;
    this.type =
        new RecordType<>(
            javaClass, javaClass.getName() + "(short bits)", Short.BYTES, new Bits(), null);
  }

  private final class Bits implements RecordType.Codec<Object> {
    @Override
    public void encode(ByteBuffer buffer, int at, @Nullable Object value) {
      buffer.putShort(
          at, value instanceof Half half ? half.bits() : ((BFloat16) requireNonNull(value)).bits());
    }

    @Override
    public Object decode(ByteBuffer buffer, int at) {
      short bits = buffer.getShort(at);
      return NarrowFloats.this == HALF ? Half.ofBits(bits) : BFloat16.ofBits(bits);
    }
  }

  public static Optional<NarrowFloats> of(Class<?> element) {
    return element == Half.class
        ? Optional.of(HALF)
        : element == BFloat16.class ? Optional.of(BFLOAT16) : Optional.empty();
  }

  short round(float value) {
    return this == HALF ? Half.of(value).bits() : BFloat16.of(value).bits();
  }

  float widen(short bits) {
    return this == HALF ? Half.ofBits(bits).toFloat() : BFloat16.ofBits(bits).toFloat();
  }
}
