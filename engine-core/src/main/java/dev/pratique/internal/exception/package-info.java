/** The PolicyException of ClusterPolicy and Policy. */
@NullMarked
package dev.pratique.internal.exception;

import org.jspecify.annotations.NullMarked;
