/** Makes of a manifest what the API server would hand to a policy. */
@NullMarked
package dev.pratique.offline.internal.defaults;

import org.jspecify.annotations.NullMarked;
