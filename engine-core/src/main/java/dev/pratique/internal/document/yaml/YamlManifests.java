package dev.pratique.internal.document.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import dev.pratique.internal.provider.ManifestFactory;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** The way in to reading and writing YAML and JSON. */
public final class YamlManifests implements ManifestFactory {
  private static final String TEXT = "<text>";

  /**
   * Returns the one document in a tree, manifest, text, byte array, file, map or bean.
   *
   * @throws InvalidInputException if it cannot be read, or is not exactly one document
   */
  public static Manifest single(Object document) {
    if (document instanceof Manifest manifest) {
      return manifest;
    } else if (document instanceof JsonNode tree) {
      return new TreeManifest(tree);
    } else if (document instanceof String text) {
      return only(TEXT, of(TEXT, text.getBytes(UTF_8)));
    } else if (document instanceof byte[] bytes) {
      return only(TEXT, of(TEXT, bytes));
    } else if (document instanceof Path file) {
      return only(file.toString(), new FileManifests(List.of(file)));
    }
    try {
      return new TreeManifest(Trees.of(document, Limits.defaults()));
    } catch (Refusal e) {
      throw new InvalidInputException(List.of(e.in("<tree>", 0)));
    }
  }

  /** As {@link #single}, but a {@code List} kind stays one document. */
  public static Manifest whole(Object document) {
    if (document instanceof String text) {
      return whole(TEXT, new ByteArrayInputStream(text.getBytes(UTF_8)));
    } else if (document instanceof byte[] bytes) {
      return whole(TEXT, new ByteArrayInputStream(bytes));
    } else if (document instanceof Path file) {
      try (InputStream in = Files.newInputStream(file)) {
        return whole(file.toString(), in);
      } catch (IOException e) {
        return only(file.toString(), Unreadable.file(file.toString(), e));
      }
    }
    return single(document);
  }

  private static Manifest whole(String name, InputStream in) {
    return only(
        name,
        (limits, documents, problems) ->
            StreamedManifests.splitStream(
                name, in, limits, false, part -> part.read(limits, documents, problems)));
  }

  /**
   * Returns the value of the first YAML or JSON document in a text, as it is; a null node if there
   * is none.
   *
   * @throws EvaluationException if it cannot be read
   */
  public static JsonNode parse(String text, Limits limits) {
    List<Manifests> first = new ArrayList<>(1);
    Consumer<Manifests> keepFirst =
        part -> {
          if (first.isEmpty()) {
            first.add(part);
          }
        };
    try {
      new DocumentSplitter(
              TEXT, new ByteArrayInputStream(text.getBytes(UTF_8)), limits, false, keepFirst)
          .run();
      if (first.isEmpty()) {
        return NullNode.getInstance();
      }
      if (first.get(0) instanceof DocumentText document) {
        return document.whole(limits).tree();
      }
      throw Allowance.tooLarge(limits);
    } catch (Refusal e) {
      String message = "line " + (e.line() + 1) + ": " + e.getMessage();
      throw e.isLimit() ? new AbortException(message) : new EvaluationException(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns what a word means without quotes: a number, a boolean, null, or else the text. */
  public static JsonNode plainScalar(String text) {
    try {
      return Scalars.plain(text);
    } catch (Refusal e) {
      return TextNode.valueOf(text);
    }
  }

  private static Manifest only(String name, Manifests source) {
    List<Manifest> documents = source.read();
    if (documents.size() != 1) {
      Diagnostic problem =
          Problem.error(
              Code.INVALID_YAML,
              documents.isEmpty() ? Position.of(name, 0, 0) : documents.get(1).position(),
              "one document is needed, but there are " + documents.size(),
              "read several documents with `Manifests`, and make a request of each");
      throw new InvalidInputException(List.of(problem));
    }
    return documents.get(0);
  }

  private static Manifests of(String name, byte[] text) {
    return new StreamedManifests() {
      @Override
      public void split(Limits limits, Consumer<Manifests> parts) {
        splitStream(name, new ByteArrayInputStream(text), limits, parts);
      }
    };
  }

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
  public Manifests text(String name, String yaml) {
    return of(requireNonNull(name), yaml.getBytes(UTF_8));
  }

  @Override
  public Manifests stream(String name, InputStream in) {
    requireNonNull(name);
    requireNonNull(in);
    return new StreamedManifests() {
      @Override
      public void split(Limits limits, Consumer<Manifests> parts) {
        splitStream(name, in, limits, parts);
      }
    };
  }

  @Override
  public Manifests trees(Collection<?> trees) {
    List<?> copy = List.copyOf(trees);
    return (limits, documents, problems) -> {
      for (Object tree : copy) {
        Manifest manifest;
        try {
          manifest =
              tree instanceof Manifest given ? given : new TreeManifest(Trees.of(tree, limits));
        } catch (Refusal e) {
          problems.accept(e.in("<tree>", 0));
          continue;
        }
        ListItem.flatten(manifest, documents);
      }
    };
  }

  @Override
  public String toYaml(JsonNode tree) {
    return YamlWriter.write(tree);
  }
}
