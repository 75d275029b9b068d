/** Translates a ClusterPolicy with {@code validate.cel} to a ValidatingAdmissionPolicy. */
@NullMarked
package dev.pratique.internal.classic.translation;

import org.jspecify.annotations.NullMarked;
