package dev.pratique.offline.internal.suite;

import dev.pratique.Diagnostic;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.internal.document.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One test document, with its paths resolved.
 *
 * @param stored the files of resources that policies can look up: targets, parameters, clone
 *     sources
 * @param clusterResources files of kind {@code ClusterResource}
 */
public record Suite(
    Position position,
    List<Path> policies,
    List<Path> exceptions,
    List<Path> resources,
    List<Path> targets,
    List<Path> stored,
    List<Path> clusterResources,
    List<Payload> payloads,
    @Nullable Path variables,
    @Nullable Field values,
    @Nullable Path userInfo,
    @Nullable Path context,
    StubbedCalls calls,
    StubbedGlobalContext globalContext,
    List<Expectation> expectations,
    List<AssertionCheck> checks,
    List<Diagnostic> warnings) {
  /** A document that is no resource, by the name that results call it. */
  public record Payload(String name, Path file, Function<Object, Request> request) {}
}
