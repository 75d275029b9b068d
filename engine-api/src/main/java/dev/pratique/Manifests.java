package dev.pratique;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.provider.Provider;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * YAML or JSON documents that have yet to be read: policies, resources or fixtures. They are read
 * as Kubernetes reads them; empty documents are passed over, and a {@code List} kind gives its
 * items. Thread-safe, unless made from a stream.
 *
 * <p>A program may implement this to read documents from elsewhere: any method that is added will
 * have a default.
 */
public interface Manifests {
  /**
   * Returns files, and the {@code .yaml}, {@code .yml} and {@code .json} files below folders, by
   * name. Links are followed, and hidden files and folders are left out.
   */
  static Manifests of(Path... paths) {
    return Provider.get().manifests().paths(List.of(paths));
  }

  /**
   * Returns a file or folder on the class path of the current thread, such as {@code
   * policies/pods}.
   */
  static Manifests classpath(String name) {
    return Provider.get().manifests().classpath(name);
  }

  /** Returns the documents in a text. */
  static Manifests text(String yaml) {
    return text("<text>", yaml);
  }

  /** Returns the documents in a text, which positions call by the given name. */
  static Manifests text(String name, String yaml) {
    return Provider.get().manifests().text(name, yaml);
  }

  /** Returns the documents in a stream, which can be read once and is not closed. */
  static Manifests stream(String name, InputStream in) {
    return Provider.get().manifests().stream(name, in);
  }

  /**
   * Returns documents that are {@link JsonNode}s, maps, {@link Manifest}s or objects that Jackson
   * can write.
   */
  static Manifests trees(Collection<?> trees) {
    return Provider.get().manifests().trees(trees);
  }

  /** Writes one document as YAML that Kubernetes reads back as the same value. */
  static String toYaml(JsonNode tree) {
    return Provider.get().manifests().toYaml(tree);
  }

  /**
   * Returns only the documents that a test accepts. What cannot be read is still a problem. The
   * test runs on the thread that reads.
   */
  default Manifests filter(Predicate<? super Manifest> test) {
    requireNonNull(test);
    return (limits, documents, problems) ->
        read(
            limits,
            document -> {
              if (test.test(document)) {
                documents.accept(document);
              }
            },
            problems);
  }

  /**
   * Reads all documents within the default limits.
   *
   * @throws InvalidInputException if any cannot be read
   */
  default List<Manifest> read() {
    List<Manifest> manifests = new ArrayList<>();
    List<Diagnostic> problems = new ArrayList<>();
    read(Limits.defaults(), manifests::add, problems::add);
    if (problems.stream().anyMatch(Diagnostic::isError)) {
      throw new InvalidInputException(problems);
    }
    return List.copyOf(manifests);
  }

  /**
   * Reads the documents in order, holding one at a time. One that cannot be read does not stop the
   * rest.
   */
  void read(Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems);
}
