/** What hosts are told about a policy: its webhook, its background work and its status. */
@NullMarked
package dev.pratique.cel.internal.policy.publish;

import org.jspecify.annotations.NullMarked;
