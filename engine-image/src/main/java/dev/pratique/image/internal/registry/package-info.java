/** Manifests, blobs and referrers from any registry, each checked against its digest. */
@NullMarked
package dev.pratique.image.internal.registry;

import org.jspecify.annotations.NullMarked;
