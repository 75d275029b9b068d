/** Background threads that retry what fails. */
@NullMarked
package dev.pratique.kubernetes.internal.work;

import org.jspecify.annotations.NullMarked;
