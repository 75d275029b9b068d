/**
 * Takes the work that an admitted request leaves to where it is done.
 *
 * <h2>Design</h2>
 *
 * <p>Admission answers before anything is stored, on any replica, while changes are made by one
 * leader. That leaves two problems.
 *
 * <p><b>Did the request happen?</b> Another webhook, a quota or a conflict may still stop it. So a
 * {@code Confirmation} notes how the stored resource will differ, and a {@code Delivery} reads the
 * resource, with growing pauses, until it does or until the API server must have given up. Only
 * then does the work run, and on the resource as it is stored by then.
 *
 * <p><b>How does it reach the leader?</b> The {@code Outbox} takes the first of these ways that
 * fits, so that as little as possible is stored:
 *
 * <ol>
 *   <li>It does not. Any replica can write a report, and can run a rule that needs no ledger. That
 *       is the way for reports, and for requests that must not be stored (the rule reads an earlier
 *       state of a Secret) or cannot be (too large, or the backlog is full). The leader is at most
 *       told that the request is dealt with.
 *   <li>In memory, if this replica is the leader and its successor could find the work again by
 *       looking at the cluster.
 *   <li>As a Secret that holds the user, the names of the rules and the confirmation, but not the
 *       resource, which is read again. The leader's {@code Inbox} watches for these, and deletes
 *       each after its work, so that work is done at least once.
 * </ol>
 *
 * <p>Each way has a bound in bytes. What fits none is dropped with a warning, and is then left to
 * the leader's catching up.
 */
@NullMarked
package dev.pratique.kubernetes.internal.background.handover;

import org.jspecify.annotations.NullMarked;
