/** Names resources and shows how two of them differ. */
@NullMarked
package dev.pratique.offline.internal.resource;

import org.jspecify.annotations.NullMarked;
