/** Docker's configuration files and credential helpers. */
@NullMarked
package dev.pratique.image.internal.credentials;

import org.jspecify.annotations.NullMarked;
