/** The Pod Security Standards, as {@code validate.podSecurity} applies them. */
@NullMarked
package dev.pratique.internal.classic.validate.podsecurity;

import org.jspecify.annotations.NullMarked;
