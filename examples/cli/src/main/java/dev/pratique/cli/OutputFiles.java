package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.Manifests;
import dev.pratique.ResourceChange;
import dev.pratique.cli.report.Checked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The files of {@code --output}, named as Kyverno names them. Resources that share a name share a
 * file, and a file of an earlier run is replaced.
 */
final class OutputFiles {
  private static final int LONGEST_NAME = 230;

  record Document(String fileName, String yaml) {}

  private final Path path;
  private final boolean isOneFile;
  private final boolean writesUnchanged;
  private final Set<Path> inputs = new HashSet<>();
  private final Set<String> started = new HashSet<>();

  private OutputFiles(Path path, boolean writesUnchanged) {
    String name = path.toString();
    this.path = path;
    this.isOneFile = (name.endsWith(".yaml") || name.endsWith(".yml")) && !Files.isDirectory(path);
    this.writesUnchanged = writesUnchanged;
  }

  /**
   * With {@code writesUnchanged}, the files hold every resource and can be applied in their place.
   */
  static OutputFiles open(Path path, List<String> inputs, boolean writesUnchanged) {
    OutputFiles files = new OutputFiles(path, writesUnchanged);
    inputs.forEach(input -> files.inputs.add(resolved(Inputs.path(input))));
    try {
      Path folder = files.isOneFile ? path.toAbsolutePath().getParent() : path;
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      if (files.isOneFile) {
        files.start(path);
      }
    } catch (IOException e) {
      throw cannotWrite(path, e);
    }
    return files;
  }

  /** Returns paths that cover the same resources, but not this output. */
  List<String> leaveOut(List<String> paths) {
    Path output = resolved(path);
    List<String> kept = new ArrayList<>();
    for (String each : paths) {
      Path input = resolved(Inputs.path(each));
      if (!output.startsWith(input) || !Files.isDirectory(input)) {
        kept.add(each);
        continue;
      }
      try (Stream<Path> entries = Files.list(Inputs.path(each))) {
        kept.addAll(
            leaveOut(
                entries
                    .filter(entry -> isInput(entry, output, input))
                    .map(Path::toString)
                    .sorted()
                    .toList()));
      } catch (IOException e) {
        throw new CommandException(each + " cannot be listed: " + e.getMessage());
      }
    }
    return kept;
  }

  private static boolean isInput(Path entry, Path output, Path folder) {
    String name = String.valueOf(entry.getFileName()).toLowerCase(Locale.ROOT);
    boolean isWritten =
        folder.equals(output)
            && (name.endsWith("-mutated.yaml") || name.endsWith("-generated.yaml"));
    boolean isManifest =
        Files.isDirectory(entry)
            ? !Files.isSymbolicLink(entry) || !output.startsWith(resolved(entry))
            : name.matches(".*\\.(ya?ml|json)");
    return isManifest && !isWritten && !name.startsWith(".") && !resolved(entry).equals(output);
  }

  /** Returns what is to be written for a resource. Thread-safe. */
  List<Document> documentsOf(Checked checked) {
    List<Document> documents = new ArrayList<>();
    String mutated = fileName(checked.request().name(), "-mutated.yaml");
    if (!checked.request().isPayload() && (writesUnchanged || checked.isMutated())) {
      documents.add(new Document(mutated, Manifests.toYaml(checked.patchedResource())));
    }
    for (ResourceChange change : checked.changes()) {
      String name =
          change.original().isPresent()
              ? mutated
              : fileName(change.rule().policy().name(), "-generated.yaml");
      documents.add(new Document(name, Manifests.toYaml(Checked.shown(change))));
    }
    return documents;
  }

  void write(Document document) {
    Path file = isOneFile ? path : path.resolve(document.fileName);
    try {
      boolean isFirst = started.add(file.toString());
      if (isFirst && !isOneFile) {
        start(file);
      }
      Files.write(
          file,
          ((isFirst ? "" : "---\n") + document.yaml).getBytes(UTF_8),
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  // Only the owner may read them, since they can hold Secrets.
  private void start(Path file) throws IOException {
    if (inputs.contains(resolved(file))) {
      throw new CommandException("--output would overwrite the input " + file);
    }
    Files.deleteIfExists(file);
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } else {
      Files.createFile(file);
    }
  }

  // A name comes from a manifest, and must not lead out of the folder.
  private static String fileName(String name, String suffix) {
    StringBuilder safe = new StringBuilder();
    name.chars()
        .limit(LONGEST_NAME)
        .forEach(
            c ->
                safe.append(
                    c < 128 && (Character.isLetterOrDigit(c) || c == '-' || c == '.')
                        ? (char) c
                        : '_'));
    return safe + suffix;
  }

  private static Path resolved(Path path) {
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
