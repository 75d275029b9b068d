/** How the module plugs into the engine, and what it offers to context entries and CEL. */
@NullMarked
package dev.pratique.image.internal.service;

import org.jspecify.annotations.NullMarked;
