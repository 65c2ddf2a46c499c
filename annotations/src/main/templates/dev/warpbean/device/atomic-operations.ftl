<#--
  What Atomics and its superclass SpanAtomics share.

  Each of these updates stores its "result", in which BOX stands for the type's box.
-->
<#assign
  boxes = {"int": "Integer", "long": "Long", "float": "Float", "double": "Double"}
  all = boxes?keys
  narrow = {"Half": "half", "BFloat16": "bfloat16"}
  whole = ["int", "long"]
  floating = ["float", "double"]
  keepsNan = "A NaN element stays NaN, and a NaN {@code value} changes nothing."
  replacesNan = "A number replaces a NaN element, and a NaN {@code value} changes nothing."
  unsigned = "comparing as unsigned numbers."
  updates = [
    {"name": "add", "types": all, "result": "old + value", "summary": "Adds {@code value}."},
    {"name": "subtract", "types": all, "result": "old - value", "summary": "Subtracts {@code value}."},
    {"name": "exchange", "types": all, "result": "value", "summary": "Stores {@code value}."},
    {"name": "min", "types": whole, "result": "Math.min(old, value)",
      "summary": "Keeps the smaller of the element and {@code value}."},
    {"name": "min", "types": floating, "result": "BOX.isNaN(value) ? old : Math.min(old, value)",
      "summary": "Keeps the smaller. ${keepsNan}"},
    {"name": "nanMin", "types": floating,
      "result": "BOX.isNaN(value) ? old : BOX.isNaN(old) ? value : Math.min(old, value)",
      "summary": "Keeps the smaller. ${replacesNan}"},
    {"name": "minUnsigned", "types": whole, "result": "BOX.compareUnsigned(value, old) < 0 ? value : old",
      "summary": "Keeps the smaller, ${unsigned}"},
    {"name": "max", "types": whole, "result": "Math.max(old, value)",
      "summary": "Keeps the larger of the element and {@code value}."},
    {"name": "max", "types": floating, "result": "BOX.isNaN(value) ? old : Math.max(old, value)",
      "summary": "Keeps the larger. ${keepsNan}"},
    {"name": "nanMax", "types": floating,
      "result": "BOX.isNaN(value) ? old : BOX.isNaN(old) ? value : Math.max(old, value)",
      "summary": "Keeps the larger. ${replacesNan}"},
    {"name": "maxUnsigned", "types": whole, "result": "BOX.compareUnsigned(value, old) > 0 ? value : old",
      "summary": "Keeps the larger, ${unsigned}"},
    {"name": "and", "types": whole, "result": "old & value",
      "summary": "Stores the bitwise and of the element and {@code value}."},
    {"name": "or", "types": whole, "result": "old | value",
      "summary": "Stores the bitwise or of the element and {@code value}."},
    {"name": "xor", "types": whole, "result": "old ^ value",
      "summary": "Stores the bitwise xor of the element and {@code value}."},
    {"name": "increment", "types": whole, "operand": "limit",
      "result": "BOX.compareUnsigned(old, limit) >= 0 ? 0 : old + 1",
      "summary": "Stores {@code old >= limit ? 0 : old + 1}, ${unsigned}"},
    {"name": "decrement", "types": whole, "operand": "limit",
      "result": "old == 0 || BOX.compareUnsigned(old, limit) > 0 ? limit : old - 1",
      "summary": "Stores {@code old == 0 || old > limit ? limit : old - 1}, ${unsigned}"}
  ]>
<#-- What stands before each method, in both classes. -->
<#macro beforeUpdate update>
  /** ${update.summary} */
  @CudaCode(value = "wb::atomic_${update.name?replace("[A-Z]", "_$0", "r")?lower_case}($0[$1], $2)", include = HEADER)
</#macro>
<#macro beforeCompareAndExchange>
  /** Stores {@code value} if the element has the bits of {@code expected}. */
  @CudaCode(value = "wb::atomic_compare_and_exchange($0[$1], $2, $3)", include = HEADER)
</#macro>
<#macro beforeUpdateByFunction>
  /** Stores {@code function} of the element. Under contention the function runs more than once. */
  @CudaCode(value = "wb::atomic_update($0[$1], wb::polled($thread, $2))", include = HEADER)
  @SuppressWarnings("overloads") // The first parameter tells them apart.
</#macro>
<#macro beforeLoadAcquire>
  /**
   * Reads the element, and sees all that was written before the {@code storeRelease} of its value.
   */
  @CudaCode(value = "wb::load_acquire($0[$1])", include = HEADER, effect = READ)
  @Intrinsic(Intrinsic.Trait.ACQUIRES)
</#macro>
<#macro beforeStoreRelease>
  /** Writes the element after all of this thread's earlier accesses. */
  @CudaCode(value = "wb::store_release($0[$1], $2)", include = HEADER)
</#macro>

<#macro beforeLoadRelaxed>
  /** Reads an element that other threads may be writing. It orders no other access, and so needs no fence. */
  @CudaCode(value = "wb::load_relaxed($0[$1])", include = HEADER, effect = READ)
  @Intrinsic(Intrinsic.Trait.ACQUIRES)
</#macro>
<#macro beforeStoreRelaxed>
  /** Writes an element that other threads may be reading. It orders no other access, and so needs no fence. */
  @CudaCode(value = "wb::store_relaxed($0[$1], $2)", include = HEADER)
</#macro>
<#macro beforeNarrowAdd cpp>
  /** Adds {@code value}, and keeps subnormal numbers. */
  @CudaCode(value = "($result{wb::${cpp}::atomic_add($0[$1].bits, $2.bits)})", include = "warpbean/halves.cuh")
</#macro>
