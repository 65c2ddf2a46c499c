/**
 * Works out what values integers can have, and takes from the code the checks and the wrapping that
 * they make needless. What cannot be known at build time about a counted loop is tested once before
 * it, and the loop gets a fast version and a checked one.
 *
 * <p>A thread goes on after a failed check, so a check that it has passed proves nothing here. Not
 * API.
 */
@NullMarked
package dev.warpbean.processor.internal.ranges;

import org.jspecify.annotations.NullMarked;
