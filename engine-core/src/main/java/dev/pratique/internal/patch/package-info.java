/** Changes trees by copying: JSON Patch, the difference of two trees, and strategic merge. */
@NullMarked
package dev.pratique.internal.patch;

import org.jspecify.annotations.NullMarked;
