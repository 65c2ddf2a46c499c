package dev.warpbean.processor.internal.ir;

/** A local variable, a parameter or a jump label; the id is unique within a method. */
public record Var(String name, int id) {}
