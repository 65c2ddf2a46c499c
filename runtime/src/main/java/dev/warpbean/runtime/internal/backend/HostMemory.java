package dev.warpbean.runtime.internal.backend;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.HostData;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The storage of a pinned array: a direct buffer, which stays valid for whoever still holds it. */
public abstract class HostMemory implements Memory {
  private final ElementType type;
  private final List<Marker> unfinished = new ArrayList<>();
  private volatile @Nullable ByteBuffer bytes;

  protected HostMemory(ElementType type, ByteBuffer bytes) {
    this.type = type;
    this.bytes = bytes;
  }

  public final ByteBuffer bytes(long offset, long length) {
    return requireNonNull(bytes)
        .slice((int) offset * type.bytes(), (int) length * type.bytes())
        .order(ByteOrder.nativeOrder());
  }

  @Override
  public final void write(ArrayView view, HostData source) {
    source.encode(type, 0, (int) source.length(), bytes(view.offset(), source.length()));
  }

  @Override
  public final void read(ArrayView view, HostData target) {
    target.decode(type, bytes(view.offset(), target.length()), 0, (int) target.length());
  }

  @Override
  public final void keepFor(Queue queue) {
    unfinished.add(queue.mark(Marker.Purpose.SLEEPING));
  }

  @Override
  public final void free() {
    try {
      unfinished.forEach(Marker::awaitAndClose);
    } finally {
      unpin();
      bytes = null;
    }
  }

  protected abstract void unpin();
}
