/** Context entries: variables, ConfigMaps, API and service calls, and global context. */
@NullMarked
package dev.pratique.internal.classic.context;

import org.jspecify.annotations.NullMarked;
