/** The strategic merge of {@code patchStrategicMerge}, with its anchors. */
@NullMarked
package dev.pratique.internal.classic.mutate.merge;

import org.jspecify.annotations.NullMarked;
