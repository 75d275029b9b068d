/** What stands in for a cluster: values, a user, stored resources and the API server's defaults. */
@NullMarked
package dev.pratique.offline.scenario;

import org.jspecify.annotations.NullMarked;
