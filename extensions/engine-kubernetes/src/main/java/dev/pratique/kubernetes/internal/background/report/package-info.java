/** Keeps a PolicyReport for each resource that policies have something to say about. */
@NullMarked
package dev.pratique.kubernetes.internal.background.report;

import org.jspecify.annotations.NullMarked;
