/** Image verification: its settings, a registry client, and a registry and signer for tests. */
@NullMarked
package dev.pratique.image;

import org.jspecify.annotations.NullMarked;
