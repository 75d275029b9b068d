package dev.pratique.internal.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifests;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** Implements the static methods of {@link Manifests}. */
public interface ManifestFactory {
  Manifests paths(List<Path> paths);

  Manifests classpath(String name);

  Manifests text(String name, String yaml);

  Manifests stream(String name, InputStream in);

  Manifests trees(Collection<?> trees);

  String toYaml(JsonNode tree);
}
