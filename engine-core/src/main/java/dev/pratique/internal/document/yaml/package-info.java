/** YAML as Kubernetes reads it, on SnakeYAML's parser and emitter. */
@NullMarked
package dev.pratique.internal.document.yaml;

import org.jspecify.annotations.NullMarked;
