/** JMESPath in Kyverno's dialect, with its functions. */
@NullMarked
package dev.pratique.internal.classic.jmespath;

import org.jspecify.annotations.NullMarked;
