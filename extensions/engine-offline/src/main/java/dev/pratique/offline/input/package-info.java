/** Finds and reads the files that are checked: manifests, Helm charts and kustomizations. */
@NullMarked
package dev.pratique.offline.input;

import org.jspecify.annotations.NullMarked;
