<#include "atomic-operations.ftl">
<#assign bits = {"int": "", "long": "", "float": "Float.floatToRawIntBits", "double": "Double.doubleToRawLongBits"}>
package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.READ;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Intrinsic;
import dev.warpbean.internal.Lane;
import dev.warpbean.internal.MemoryWatcher.Atomic;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

/**
 * Indivisible updates of one element of a device or shared array, or of a span. Each returns the
 * element's old value. An update orders no other access: use {@code loadAcquire}, {@code
 * storeRelease} or a {@link Fence} for that.
 */
@Intrinsic(Intrinsic.Trait.ATOMIC)
public final class Atomics extends SpanAtomics {
  private Atomics() {}
<#list updates as update>
<#list update.types as type>

  <@beforeUpdate update/>
  public static ${type} ${update.name}(${type}[] array, int index, ${type} ${update.operand!"value"}) {
    return update(array, index, old -> ${update.result?replace("BOX", boxes[type])});
  }
</#list>
</#list>
<#list all as type>
<#assign cells = "Cells.${type?upper_case}S">

  <@beforeCompareAndExchange/>
  public static ${type} compareAndExchange(${type}[] array, int index, ${type} expected, ${type} value) {
    Lane.mayBeSpinning();
    Cells.note(array, Cells.checked(index, array.length), Atomic.READ);
    ${type} old = (${type}) ${cells}.compareAndExchange(array, index, expected, value);
    if (${bits[type]}(old) == ${bits[type]}(expected)) {
      Cells.note(array, index, Atomic.UPDATE);
    }
    return old;
  }

  <@beforeUpdateByFunction/>
  public static ${type} update(${type}[] array, int index, ${type?cap_first}UnaryOperator function) {
    ${type} old;
    ${type} value;
    do {
      Lane.mayBeSpinning();
      old = (${type}) ${cells}.getAcquire(array, Cells.checked(index, array.length));
      value = function.applyAs${type?cap_first}(old);
      Cells.note(array, index, Atomic.READ);
    } while (!${cells}.compareAndSet(array, index, old, value));
    Cells.note(array, index, Atomic.UPDATE);
    return old;
  }

  <@beforeLoadAcquire/>
  public static ${type} loadAcquire(${type}[] array, int index) {
    Lane.mayBeSpinning();
    Cells.note(array, Cells.checked(index, array.length), Atomic.ACQUIRE);
    return (${type}) ${cells}.getAcquire(array, index);
  }

  <@beforeStoreRelease/>
  public static void storeRelease(${type}[] array, int index, ${type} value) {
    Cells.note(array, Cells.checked(index, array.length), Atomic.RELEASE);
    ${cells}.setRelease(array, index, value);
  }

  <@beforeLoadRelaxed/>
  public static ${type} loadRelaxed(${type}[] array, int index) {
    Lane.mayBeSpinning();
    Cells.note(array, Cells.checked(index, array.length), Atomic.READ);
    return (${type}) ${cells}.getOpaque(array, index);
  }

  <@beforeStoreRelaxed/>
  public static void storeRelaxed(${type}[] array, int index, ${type} value) {
    exchange(array, index, value);
  }
</#list>
<#list narrow as type, cpp>

  <@beforeNarrowAdd cpp/>
  public static ${type} add(${type}[] array, int index, ${type} value) {
    ${type} old;
    do {
      Lane.mayBeSpinning();
      old = (${type}) Cells.OBJECTS.getAcquire(array, Cells.checked(index, array.length));
      Cells.note(array, index, Atomic.READ);
    } while (!Cells.OBJECTS.compareAndSet(array, index, old, old.add(value)));
    Cells.note(array, index, Atomic.UPDATE);
    return old;
  }
</#list>
}
