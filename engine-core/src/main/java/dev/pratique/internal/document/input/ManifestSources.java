package dev.pratique.internal.document.input;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.object.ObjectTrees;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.provider.ManifestFactory;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** Implements the static methods of {@link Manifests}. */
public final class ManifestSources implements ManifestFactory {
  @Override
  public Manifests paths(List<Path> paths) {
    return new FileManifests(paths);
  }

  @Override
  public Manifests classpath(String name) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return new ClassPathManifests(
        name, loader != null ? loader : ClassLoader.getSystemClassLoader());
  }

  @Override
  public SplittableManifests text(String name, String yaml) {
    requireNonNull(name);
    requireNonNull(yaml);
    return (limits, parts) ->
        DocumentSplitter.split(name, new StringReader(yaml), limits, true, parts);
  }

  @Override
  public SplittableManifests stream(String name, InputStream in) {
    requireNonNull(name);
    requireNonNull(in);
    return (limits, parts) -> DocumentSplitter.split(name, in, limits, parts);
  }

  @Override
  public Manifests trees(Collection<?> trees) {
    List<?> copy = List.copyOf(trees);
    return (limits, documents, problems) -> {
      for (Object tree : copy) {
        Manifest manifest;
        try {
          manifest =
              tree instanceof Manifest given
                  ? given
                  : new TreeManifest(ObjectTrees.ofResource(tree, limits));
        } catch (UnreadableException e) {
          problems.accept(e.in(TreeManifest.NAME, 0));
          continue;
        }
        ResourceLists.unpack(manifest, documents, problems);
      }
    };
  }

  @Override
  public String toYaml(JsonNode tree) {
    return YamlText.write(tree);
  }
}
