/** Where in a resource the value of an expression comes from. Only a failing rule asks. */
@NullMarked
package dev.pratique.internal.classic.provenance;

import org.jspecify.annotations.NullMarked;
