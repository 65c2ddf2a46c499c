/**
 * The typed, immutable form of device code. Not API.
 *
 * <p>Exported code is these records written out by name and position, so changing one that the
 * front end produces changes the export format.
 */
@NullMarked
package dev.warpbean.processor.internal.ir;

import org.jspecify.annotations.NullMarked;
