package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.streams.ArrayCore;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the arrays that a few steps on one stream need between them, and closes them together.
 *
 * <pre>{@code
 * try (Temporaries room = stream.temporaries()) {
 *   DeviceFloats between = room.floats(n);
 *   kernels.first(launch, in, between);
 *   kernels.second(launch, between, out);
 * }
 * }</pre>
 *
 * <p>Where another factory makes zeros, this one leaves whatever the memory held. In return nothing
 * waits, the stream's next temporaries reuse the memory at once, and it works inside {@link
 * Stream#capture}, where the graph keeps the memory. It is for one thread.
 */
public final class Temporaries extends ArrayFactory implements AutoCloseable {
  private final Stream stream;
  private final List<ArrayCore> arrays = new ArrayList<>();
  private boolean closed;

  Temporaries(Stream stream) {
    this.stream = stream;
  }

  /**
   * Makes an array that was made here the caller's to close, as a result that needed no zeros.
   *
   * @throws IllegalStateException inside {@link Stream#capture}
   */
  public <T extends DeviceArray<?>> T keep(T array) {
    stream.core.device().refuseInCapture("Making an array");
    if (!arrays.remove(array.core)) {
      throw new IllegalArgumentException(array + " is not one of these temporaries.");
    }
    return array;
  }

  /** Closes the arrays. Work that is already queued still has their memory. */
  @Override
  public void close() {
    closed = true;
    arrays.forEach(ArrayCore::close);
    arrays.clear();
  }

  @Override
  ArrayCore allocate(ElementType type, Shape shape, boolean zeroed) {
    if (closed) {
      throw new IllegalStateException("The temporaries are closed.");
    }
    ArrayCore array =
        zeroed ? stream.core.temporary(type, shape) : stream.allocate(type, shape, false);
    arrays.add(array);
    return array;
  }

  @Override
  Device owner() {
    return stream.device();
  }
}
