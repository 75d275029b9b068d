/**
 * What only a linter checks: valid rules that are unlikely to do what their author meant, judged
 * against the schemas of the resources that they match. Everything here is a warning.
 */
@NullMarked
package dev.pratique.internal.classic.lint.schema;

import org.jspecify.annotations.NullMarked;
