/** The validate.manifests rule, which compares a resource with its signed YAML. */
@NullMarked
package dev.pratique.image.internal.manifests;

import org.jspecify.annotations.NullMarked;
