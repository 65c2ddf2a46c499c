/**
 * The second front end: turns class files into the IR that sources give. Start at {@link
 * dev.warpbean.processor.internal.bytecode.BytecodeLibrary}. Not API.
 */
@NullMarked
package dev.warpbean.processor.internal.bytecode;

import org.jspecify.annotations.NullMarked;
