/** AdmissionReview bytes in, AdmissionReview bytes out. */
@NullMarked
package dev.pratique.internal.evaluation.admission;

import org.jspecify.annotations.NullMarked;
