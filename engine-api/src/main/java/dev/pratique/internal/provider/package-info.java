/** Connects the API's static factories to engine-core. Not API. */
@NullMarked
package dev.pratique.internal.provider;

import org.jspecify.annotations.NullMarked;
