package dev.pratique.offline.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import dev.pratique.offline.internal.file.Chunks;
import dev.pratique.offline.internal.file.HelmSources;
import dev.pratique.offline.internal.file.ReadAhead;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The resources in files, folders and streams, as a repository has them.
 *
 * <pre>{@code
 * try (ResourceFiles files = ResourceFiles.builder().add(folder).exclude("legacy").render().open()) {
 *   files.documents().read().forEach(System.out::println);
 * }
 * }</pre>
 *
 * <p>A file that is named is read whole. In a folder, what is not meant as a resource is left out,
 * with a {@linkplain #notes note}: a chart's values, a kustomization, another tool's settings. A
 * document counts as meant if it has any two of {@code apiVersion}, {@code kind}, {@code metadata}
 * and {@code spec}, or is a list of resources. Thread-safe.
 */
@Incubating
public final class ResourceFiles implements AutoCloseable {
  private final List<Manifests> sources = new ArrayList<>();
  private final List<SavedStream> streams = new ArrayList<>();
  private final LeftOut leftOut = new LeftOut();
  private final Manifests documents = new ReadAhead(Chunks.joined(sources));

  private ResourceFiles() {}

  /** Starts with no input. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the documents. They can be read any number of times, until this is closed. */
  public Manifests documents() {
    return documents;
  }

  /** Returns the documents of these kinds, at far less cost than reading all of them. */
  public Manifests ofKinds(Limits limits, String... kinds) {
    return Manifests.trees(Chunks.ofKinds(documents(), limits, Set.of(kinds)));
  }

  /** Returns a sentence for each kind of file that has been left out so far. */
  public List<String> notes() {
    return leftOut.notes();
  }

  /** Deletes what was kept of streams and of rendered output. */
  @Override
  public void close() {
    try {
      for (SavedStream stream : streams) {
        stream.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Diagnostic unreadable(String name, Exception cause) {
    return Problem.error(
        Code.UNREADABLE_FILE,
        Position.of(name, 0, 0),
        "this cannot be read: " + cause.getMessage(),
        "check that it exists, and its permissions");
  }

  private void addPath(Path path, Builder settings) {
    PathFilter filter =
        new PathFilter(path, settings.includes, settings.excludes, settings.isIgnored);
    if (Files.isDirectory(path)) {
      addFolder(path, filter, settings);
    } else if (settings.renders && isRenderable(path) && !filter.excludes(path)) {
      Path folder = requireNonNullElse(path.getParent(), Path.of("."));
      List<PathMatcher> onlyIt = List.of(found -> found.equals(path.getFileName()));
      addFolder(folder, new PathFilter(folder, onlyIt, List.of(), settings.isIgnored), settings);
    } else if (Files.isRegularFile(path) || !Files.exists(path)) {
      if (!filter.excludes(path)) {
        sources.add(Manifests.of(path));
      }
    } else {
      try (InputStream pipe = Files.newInputStream(path)) {
        addStream(path.toString(), pipe);
      } catch (IOException e) {
        sources.add(Chunks.failing(unreadable(path.toString(), e)));
      }
    }
  }

  private static boolean isRenderable(Path file) {
    String name = String.valueOf(file.getFileName());
    return Files.isRegularFile(file)
        && (name.equals(FolderScan.CHART_FILE) || Kustomization.FILE_NAMES.contains(name));
  }

  private void addFolder(Path path, PathFilter filter, Builder settings) {
    FolderResources folder = new FolderResources(path, filter, leftOut, streams::add);
    sources.addAll(
        settings.renders
            ? folder.rendered(new Renderer(settings.helmArguments, settings.kustomizeArguments))
            : folder.unrendered());
  }

  private void addStream(String name, InputStream in) {
    SavedStream stream;
    try {
      stream = new SavedStream(name, in);
    } catch (IOException e) {
      sources.add(Chunks.failing(unreadable(name, e)));
      return;
    }
    streams.add(stream);
    UnaryOperator<Manifests> located = RenderedManifest.from(HelmSources::templateOf);
    Chunks.Source source =
        (limits, chunks) -> {
          AtomicBoolean isEmpty = new AtomicBoolean(true);
          stream.cut(
              limits,
              chunk -> {
                isEmpty.set(false);
                chunks.accept(chunk.through(located));
              });
          if (isEmpty.get()) {
            Chunks.failing(empty(name)).cut(limits, chunks);
          }
        };
    sources.add(source);
  }

  // A program that fails at the start of a pipeline leaves nothing else to tell by.
  private static Diagnostic empty(String name) {
    return Problem.error(
        Code.UNREADABLE_FILE,
        Position.of(name, 0, 0),
        "the input is empty",
        "check that the program which writes it succeeded");
  }

  /** Collects the inputs, which are read in the order they were added. Not thread-safe. */
  public static final class Builder {
    private final List<Consumer<ResourceFiles>> inputs = new ArrayList<>();
    private final List<PathMatcher> includes = new ArrayList<>();
    private final List<PathMatcher> excludes = new ArrayList<>();
    private final List<String> helmArguments = new ArrayList<>();
    private final List<String> kustomizeArguments = new ArrayList<>();
    private Predicate<Path> isIgnored = path -> false;
    private boolean renders;

    private Builder() {}

    /** Adds a file, or the YAML and JSON files below a folder. */
    public Builder add(Path path) {
      requireNonNull(path);
      inputs.add(files -> files.addPath(path, this));
      return this;
    }

    /**
     * Adds a stream, which is read to its end and not closed. An empty one is an error. A document
     * under Helm's {@code # Source:} comment gets that template as its file.
     */
    public Builder add(String name, InputStream in) {
      inputs.add(files -> files.addStream(name, in));
      return this;
    }

    /** Adds documents from elsewhere. They have to bear being read several times. */
    public Builder add(Manifests documents) {
      requireNonNull(documents);
      inputs.add(files -> files.sources.add(documents));
      return this;
    }

    /**
     * Reads only the files of a folder that match this glob or another that is included.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    public Builder include(String glob) {
      includes.add(PathFilter.glob(glob));
      return this;
    }

    /**
     * Leaves out the files and folders that match a glob, such as {@code legacy} or {@code
     * apps/*-test.yaml}. One without a slash applies at any depth.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    public Builder exclude(String glob) {
      excludes.add(PathFilter.glob(glob));
      return this;
    }

    /** Leaves out the files and folders that a test accepts. */
    public Builder exclude(Predicate<Path> test) {
      isIgnored = isIgnored.or(test);
      return this;
    }

    /**
     * Renders the charts in folders with {@code helm template}, and the kustomizations that no
     * other one uses with {@code kustomize build} or {@code kubectl kustomize}. The programs have
     * to be on the {@code PATH}, and may reach the network for a remote base. A {@code Chart.yaml}
     * or a {@code kustomization.yaml} that is added by name is rendered too.
     */
    public Builder render() {
      renders = true;
      return this;
    }

    /** Adds arguments to each {@code helm template}, such as {@code --values prod.yaml}. */
    public Builder helmArguments(List<String> arguments) {
      helmArguments.addAll(arguments);
      return this;
    }

    /** Adds arguments to each {@code kustomize build}, such as {@code --enable-helm}. */
    public Builder kustomizeArguments(List<String> arguments) {
      kustomizeArguments.addAll(arguments);
      return this;
    }

    /** Searches the folders, renders, and reads the streams. Problems come with the documents. */
    public ResourceFiles open() {
      ResourceFiles files = new ResourceFiles();
      inputs.forEach(input -> input.accept(files));
      return files;
    }
  }
}
