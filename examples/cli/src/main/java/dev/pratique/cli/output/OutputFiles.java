package dev.pratique.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.CheckedResource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The files of {@code --output}, named as Kyverno names them. Resources that share a name share a
 * file. Nothing is replaced until the run has ended, and a file among the inputs only if an earlier
 * run wrote it.
 */
public final class OutputFiles implements CheckOutput, AutoCloseable {
  private static final int LONGEST_NAME = 230;

  private record Document(String fileName, String yaml) {}

  private final Path path;
  private final boolean isOneFile;
  private final Path folder;
  private final Set<Path> inputs = new HashSet<>();
  private final Map<Path, Path> drafts = new LinkedHashMap<>();
  private boolean writesUnchanged;

  private OutputFiles(Path path) {
    String name = path.toString();
    this.path = path;
    this.isOneFile = (name.endsWith(".yaml") || name.endsWith(".yml")) && !Files.isDirectory(path);
    this.folder = isOneFile ? path.resolveSibling(".") : path;
  }

  /** Touches nothing yet. The inputs are the files and folders that the command names. */
  public static OutputFiles open(Path path, List<Path> inputs) {
    OutputFiles files = new OutputFiles(path);
    inputs.forEach(input -> files.inputs.add(real(input)));
    return files;
  }

  /**
   * Returns whether a path among the resources is this command's own earlier output. Any other is
   * remembered as an input, since a link may have led to it.
   */
  public boolean isEarlierOutput(Path found) {
    Path file = real(found);
    boolean isInPlace = isOneFile ? file.equals(real(path)) : real(folder).equals(file.getParent());
    if (isInPlace && !inputs.contains(file) && OutputMark.isOn(file)) {
      return true;
    }
    inputs.add(file);
    return false;
  }

  @Override
  public void begin(PolicySet policies) {
    // If any policy mutates, the files hold every resource and can be applied in their place.
    writesUnchanged =
        policies.policies().stream()
            .flatMap(policy -> policy.rules().stream())
            .map(Rule::type)
            .anyMatch(type -> type == Rule.Type.MUTATE || type == Rule.Type.MUTATE_EXISTING);
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      if (isOneFile) {
        startDraft(path);
      }
    } catch (IOException e) {
      throw cannotWrite(path, e);
    }
  }

  @Override
  public Runnable prepare(CheckedResource resource) {
    List<Document> documents = new ArrayList<>();
    String mutated = fileName(resource.request().name(), "-mutated.yaml");
    if (!resource.request().isPayload() && (writesUnchanged || resource.isMutated())) {
      documents.add(new Document(mutated, Manifests.toYaml(resource.mutatedResource())));
    }
    for (ResourceChange change : resource.changes()) {
      String name =
          change.original().isPresent()
              ? mutated
              : fileName(change.rule().policy().name(), "-generated.yaml");
      documents.add(new Document(name, Manifests.toYaml(CheckedResource.printed(change))));
    }
    return () -> documents.forEach(this::write);
  }

  private void write(Document document) {
    Path file = isOneFile ? path : path.resolve(document.fileName);
    try {
      Path draft = drafts.containsKey(file) ? drafts.get(file) : startDraft(file);
      Files.write(
          draft,
          ((Files.size(draft) == 0 ? "" : "---\n") + document.yaml).getBytes(UTF_8),
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  // A temporary file can be read only by its owner, as befits one that may hold Secrets.
  private Path startDraft(Path file) throws IOException {
    if (inputs.contains(real(file))
        || (Files.exists(file) && isAmongInputs(file) && !OutputMark.isOn(file))) {
      throw new CommandException("--output would overwrite the input " + file);
    }
    Path draft = Files.createTempFile(folder, ".pratique", ".draft");
    drafts.put(file, draft);
    return draft;
  }

  private boolean isAmongInputs(Path file) {
    return Stream.of(real(file), real(folder))
        .flatMap(start -> Stream.iterate(start, Objects::nonNull, Path::getParent))
        .anyMatch(inputs::contains);
  }

  @Override
  public void end(CheckSummary summary) {
    // Without resources there is nothing to replace an earlier output with.
    if (summary.resources() == 0) {
      return;
    }
    drafts.forEach(
        (file, draft) -> {
          try {
            if (isAmongInputs(file)) {
              OutputMark.addTo(draft);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
          } catch (IOException e) {
            throw cannotWrite(file, e);
          }
        });
    drafts.clear();
  }

  /** Deletes the drafts of a run that did not end. */
  @Override
  public void close() {
    try {
      for (Path draft : drafts.values()) {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw cannotWrite(path, e);
    }
  }

  // A name comes from a manifest, and must not lead out of the folder.
  private static String fileName(String name, String suffix) {
    return name.substring(0, Math.min(name.length(), LONGEST_NAME))
            .replaceAll("[^A-Za-z0-9.-]", "_")
        + suffix;
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }

  private static CommandException cannotWrite(Path path, IOException cause) {
    return new CommandException(
        "--output "
            + path
            + " cannot be written: "
            + cause.getClass().getSimpleName().replace("Exception", "")
            + " "
            + cause.getMessage());
  }
}
