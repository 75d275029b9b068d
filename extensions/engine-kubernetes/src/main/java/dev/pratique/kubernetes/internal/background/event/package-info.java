/** Tells of violations, errors and changes through Kubernetes Events, with Kyverno's wording. */
@NullMarked
package dev.pratique.kubernetes.internal.background.event;

import org.jspecify.annotations.NullMarked;
