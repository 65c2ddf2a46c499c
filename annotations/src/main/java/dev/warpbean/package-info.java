/** The annotations that turn Java methods into GPU code. */
@NullMarked
package dev.warpbean;

import org.jspecify.annotations.NullMarked;
