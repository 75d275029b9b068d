/** The Kubernetes API as JSON trees: requests, discovery and informers. */
@NullMarked
package dev.pratique.kubernetes.internal.client;

import org.jspecify.annotations.NullMarked;
