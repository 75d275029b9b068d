/** What the expressions of a policy see and how they are run, whatever the policy's kind. */
@NullMarked
package dev.pratique.cel.internal.policy.run;

import org.jspecify.annotations.NullMarked;
