/** What the public classes ask of a backend, and what both backends share. Not API. */
@NullMarked
package dev.warpbean.runtime.internal;

import org.jspecify.annotations.NullMarked;
