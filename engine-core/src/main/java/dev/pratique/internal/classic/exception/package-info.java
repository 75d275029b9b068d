/** The PolicyException of ClusterPolicy and Policy. */
@NullMarked
package dev.pratique.internal.classic.exception;

import org.jspecify.annotations.NullMarked;
