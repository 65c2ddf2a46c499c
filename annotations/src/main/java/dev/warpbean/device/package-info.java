/** What a kernel can do beyond plain Java, in CUDA's own words. */
@NullMarked
package dev.warpbean.device;

import org.jspecify.annotations.NullMarked;
