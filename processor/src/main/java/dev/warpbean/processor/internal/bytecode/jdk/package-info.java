/**
 * What kernels run in place of some of the JDK's methods; see {@link
 * dev.warpbean.processor.internal.bytecode.Substitutes}. It is never run on a JVM. Not API.
 */
@NullMarked
package dev.warpbean.processor.internal.bytecode.jdk;

import org.jspecify.annotations.NullMarked;
