/** AdmissionReview bytes in, AdmissionReview bytes out. */
@NullMarked
package dev.pratique.internal.admission;

import org.jspecify.annotations.NullMarked;
