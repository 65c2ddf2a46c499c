package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import javax.lang.model.element.ExecutableElement;

/**
 * A valid {@code @GpuReduce} method.
 *
 * @param name of its launch methods
 * @param value has the type of its parameters and its result
 */
public record ReduceFunction(
    ExecutableElement method,
    MethodRef ref,
    String name,
    Mode mode,
    Kernel.Parameter value,
    boolean grouped) {}
