package dev.pratique.offline.internal.suite;

import dev.pratique.Operation;
import dev.pratique.Position;
import dev.pratique.Status;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one entry of {@code results} expects of one of its resources.
 *
 * @param rule empty for all rules of the policy
 * @param operation null if the values decide it
 * @param generated files, one of which has to hold each generated resource
 * @param needsPatched whether the file of patched resources has to hold a skipped one too
 */
public record Expectation(
    Position position,
    String policy,
    String rule,
    ResourceName resource,
    Status status,
    @Nullable Operation operation,
    @Nullable Path patched,
    List<Path> generated,
    boolean needsPatched) {}
