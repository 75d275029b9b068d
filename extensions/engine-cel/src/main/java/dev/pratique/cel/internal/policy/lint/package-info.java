/** Holds CEL policies against the schemas of the resources that they match. */
@NullMarked
package dev.pratique.cel.internal.policy.lint;

import org.jspecify.annotations.NullMarked;
