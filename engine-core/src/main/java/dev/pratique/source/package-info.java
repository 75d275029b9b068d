/**
 * Ready-made data sources: a cluster held in memory, and HTTP calls to services on an allow-list.
 */
@NullMarked
package dev.pratique.source;

import org.jspecify.annotations.NullMarked;
