package dev.pratique.testkit.internal.suite;

import dev.pratique.Position;
import dev.pratique.internal.document.Field;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One test document, with its paths resolved.
 *
 * @param stored the files of resources that policies can look up: targets, parameters, clone
 *     sources
 * @param clusterResources files of kind {@code ClusterResource}
 */
public record Suite(
    String name,
    Position position,
    List<Path> policies,
    List<Path> exceptions,
    List<Path> resources,
    List<Path> targets,
    List<Path> stored,
    List<Path> clusterResources,
    @Nullable Path payload,
    @Nullable Path variables,
    @Nullable Field values,
    @Nullable Path userInfo,
    @Nullable Path context,
    List<Expectation> expectations,
    List<Check> checks) {}
