/** Context entries: variables, ConfigMaps, API and service calls, and global context. */
@NullMarked
package dev.pratique.internal.context;

import org.jspecify.annotations.NullMarked;
