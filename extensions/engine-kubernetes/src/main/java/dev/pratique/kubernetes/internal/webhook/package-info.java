/** Derives webhook configurations from policies, and reads the calls that they cause. */
@NullMarked
package dev.pratique.kubernetes.internal.webhook;

import org.jspecify.annotations.NullMarked;
