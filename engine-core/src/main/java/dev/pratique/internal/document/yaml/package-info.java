/**
 * Reads and writes YAML and JSON documents as Kubernetes does, and finds where a field was written.
 */
@NullMarked
package dev.pratique.internal.document.yaml;

import org.jspecify.annotations.NullMarked;
