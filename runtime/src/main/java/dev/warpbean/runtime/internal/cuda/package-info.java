/** The backend that runs fatbins on a GPU. Not API. */
@NullMarked
package dev.warpbean.runtime.internal.cuda;

import org.jspecify.annotations.NullMarked;
