package dev.pratique.testkit.internal.suite;

import dev.pratique.Position;
import dev.pratique.Status;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What one entry of {@code results} expects of one of its resources.
 *
 * @param rule empty for all rules of the policy
 */
public record Expectation(
    Position position,
    String policy,
    String rule,
    ResourceName resource,
    Status status,
    @Nullable Path patched,
    @Nullable Path generated) {}
