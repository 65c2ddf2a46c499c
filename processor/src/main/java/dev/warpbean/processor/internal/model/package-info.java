/** What can be known from declarations alone, under any compiler. Not API. */
@NullMarked
package dev.warpbean.processor.internal.model;

import org.jspecify.annotations.NullMarked;
