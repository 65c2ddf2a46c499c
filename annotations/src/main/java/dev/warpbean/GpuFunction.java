package dev.warpbean;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has a library's own build check that a method can run on a GPU, and stores its device code beside
 * its class file. On a type it exports every method, constructor and constant that is not private.
 * Whatever exported code calls or uses is exported with it, and so are the constructors and
 * instance methods of nested types, as far as a GPU can run them.
 *
 * <p>Kernels can also call code without this annotation, from its sources or its class files.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface GpuFunction {}
