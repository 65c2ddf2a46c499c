/** Programs that use Warpbean as any project would. */
@NullMarked
package dev.warpbean.examples;

import org.jspecify.annotations.NullMarked;
