/** An operator that asks the cluster's policies before it creates a Deployment. */
@NullMarked
package dev.pratique.operator;

import org.jspecify.annotations.NullMarked;
