/** What joins the intrinsics to the JVM backend. Not API. */
@NullMarked
package dev.warpbean.internal;

import org.jspecify.annotations.NullMarked;
