/**
 * A Llama model that takes and gives token ids. Start at {@link dev.warpbean.examples.llama.Llama}.
 */
@NullMarked
package dev.warpbean.examples.llama;

import org.jspecify.annotations.NullMarked;
