/** What a policy kind needs to translate its policies to Kubernetes' own admission policies. */
@NullMarked
package dev.pratique.internal.extension.translation;

import org.jspecify.annotations.NullMarked;
