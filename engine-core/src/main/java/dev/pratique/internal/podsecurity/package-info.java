/** The Pod Security Standards, as {@code validate.podSecurity} applies them. */
@NullMarked
package dev.pratique.internal.podsecurity;

import org.jspecify.annotations.NullMarked;
