/** What the host gave for images, made safe to call and kept from namespaced policies. */
@NullMarked
package dev.pratique.image.internal.host;

import org.jspecify.annotations.NullMarked;
