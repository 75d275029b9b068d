/** Reads keys from Key Vault, and logs in to Azure Container Registry. */
@NullMarked
package dev.pratique.image.azure;

import org.jspecify.annotations.NullMarked;
