/** Shows what changes for a resource between two sets of policies. */
@NullMarked
package dev.pratique.offline.compare;

import org.jspecify.annotations.NullMarked;
