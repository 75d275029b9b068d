/** Reads keys from the transit engine of HashiCorp Vault. */
@NullMarked
package dev.pratique.image.vault;

import org.jspecify.annotations.NullMarked;
