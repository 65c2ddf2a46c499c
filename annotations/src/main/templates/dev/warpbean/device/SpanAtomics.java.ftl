<#include "atomic-operations.ftl">
package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.READ;
import static dev.warpbean.internal.ChunkedSpan.chunk;
import static dev.warpbean.internal.ChunkedSpan.offset;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Intrinsic;
import dev.warpbean.internal.Lane;
import dev.warpbean.internal.MemoryWatcher.Atomic;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

/** The span forms of {@link Atomics}. */
@Intrinsic(Intrinsic.Trait.ATOMIC)
abstract sealed class SpanAtomics permits Atomics {
  static final String HEADER = "warpbean/atomics.cuh";

  SpanAtomics() {}
<#function place type><#return "Span<${boxes[type]}> span, long index"></#function>
<#function element type><#return "(${type}[]) chunk(span, index), offset(span, index)"></#function>
<#list updates as update>
<#list update.types as type>
<#assign operand = update.operand!"value">

  <@beforeUpdate update/>
  public static ${type} ${update.name}(${place(type)}, ${type} ${operand}) {
    return Atomics.${update.name}(${element(type)}, ${operand});
  }
</#list>
</#list>
<#list all as type>

  <@beforeCompareAndExchange/>
  public static ${type} compareAndExchange(${place(type)}, ${type} expected, ${type} value) {
    return Atomics.compareAndExchange(${element(type)}, expected, value);
  }

  <@beforeUpdateByFunction/>
  public static ${type} update(${place(type)}, ${type?cap_first}UnaryOperator function) {
    return Atomics.update(${element(type)}, function);
  }

  <@beforeStoreRelease/>
  public static void storeRelease(${place(type)}, ${type} value) {
    Atomics.storeRelease(${element(type)}, value);
  }

  <@beforeStoreRelaxed/>
  public static void storeRelaxed(${place(type)}, ${type} value) {
    Atomics.storeRelaxed(${element(type)}, value);
  }
</#list>

  <@beforeLoadAcquire/>
  public static <T extends Number> T loadAcquire(Span<T> span, long index) {
    return load(span, index, Atomic.ACQUIRE);
  }

  <@beforeLoadRelaxed/>
  public static <T extends Number> T loadRelaxed(Span<T> span, long index) {
    return load(span, index, Atomic.READ);
  }

  @SuppressWarnings("unchecked") // The span's elements are of that type.
  private static <T extends Number> T load(Span<T> span, long index, Atomic kind) {
    Lane.mayBeSpinning();
    Cells.note(chunk(span, index), offset(span, index), kind);
    T value = (T) Array.get(chunk(span, index), offset(span, index));
    VarHandle.acquireFence();
    return value;
  }

<#list narrow as type, cpp>

  <@beforeNarrowAdd cpp/>
  public static ${type} add(Span<${type}> span, long index, ${type} value) {
    return Atomics.add(${element(type)}, value);
  }
</#list>
}
