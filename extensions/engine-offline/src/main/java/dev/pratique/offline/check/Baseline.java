package dev.pratique.offline.check;

import static java.util.Objects.requireNonNull;

import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Rule;
import dev.pratique.Status;
import dev.pratique.offline.internal.resource.ResourceId;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The violations that a repository has today, so that only new ones fail its build.
 *
 * <p>A violation is known by its resource, its rule and its {@linkplain
 * CheckedResource#fingerprints field}, never by its line. A run that succeeds removes from the file
 * what has been mended, so that it cannot come back. One instance serves one run.
 */
@Incubating
public final class Baseline {
  private final Path file;
  private final boolean isRecording;
  private final Map<BaselineFile.Key, List<BaselineFile.Entry>> unmatched = new HashMap<>();
  private final List<BaselineFile.Entry> kept = new ArrayList<>();
  private final Set<String> filesRead = new HashSet<>();
  private final Set<List<String>> resourcesSeen = new HashSet<>();
  private final Map<String, Predicate<String>> otherFiles = new HashMap<>();

  private Baseline(Path file, boolean isRecording) {
    this.file = file;
    this.isRecording = isRecording;
  }

  /**
   * Returns the baseline in a file.
   *
   * @throws InvalidInputException if the file is missing or malformed
   */
  public static Baseline read(Path file) {
    Baseline baseline = new Baseline(file, false);
    for (BaselineFile.Entry entry : BaselineFile.read(Manifests.of(file))) {
      baseline.unmatched.computeIfAbsent(entry.key(), key -> new ArrayList<>()).add(entry);
    }
    return baseline;
  }

  /**
   * Returns a baseline that tolerates all that the run finds, and then writes it to a file. Nothing
   * is written if an input cannot be used.
   *
   * @throws InvalidInputException if the file exists and is no baseline
   */
  public static Baseline recordedIn(Path file) {
    if (Files.exists(file)) {
      BaselineFile.read(Manifests.of(file));
    }
    return new Baseline(file, true);
  }

  CheckedResource applyTo(CheckedResource resource) {
    String source = relative(resource.manifest().position().file());
    filesRead.add(source);
    resourcesSeen.add(List.of(source, resource.title()));
    List<Finding> findings = new ArrayList<>();
    for (Finding finding : resource.findings()) {
      boolean isListed = finding.isProblem();
      for (String at : finding.isProblem() ? resource.fingerprints(finding) : List.<String>of()) {
        Rule rule = finding.result().rule().origin();
        BaselineFile.Key key =
            new BaselineFile.Key(resource.title(), rule.policy().qualifiedName(), rule.name(), at);
        isListed &= tolerates(new BaselineFile.Entry(source, key));
      }
      findings.add(isListed ? new Finding(finding.result(), Status.SKIP, true) : finding);
    }
    return new CheckedResource(resource.manifest(), resource.decisions(), findings);
  }

  // An entry of another file serves a resource that has moved. Each entry serves only once, so a
  // copy still fails the run.
  private boolean tolerates(BaselineFile.Entry found) {
    List<BaselineFile.Entry> candidates = unmatched.getOrDefault(found.key(), List.of());
    if (isRecording) {
      return kept.add(found);
    }
    int index =
        candidates.contains(found)
            ? candidates.indexOf(found)
            : IntStream.range(0, candidates.size())
                .filter(i -> !isStillIn(candidates.get(i)))
                .findFirst()
                .orElse(-1);
    if (index >= 0) {
      candidates.remove(index);
      kept.add(found);
    }
    return index >= 0;
  }

  /** Returns whether an entry's file still has a resource of that kind and name. */
  private boolean isStillIn(BaselineFile.Entry entry) {
    if (filesRead.contains(entry.file())) {
      return resourcesSeen.contains(List.of(entry.file(), entry.key().resource()));
    }
    return otherFiles.computeIfAbsent(entry.file(), this::titlesIn).test(entry.key().resource());
  }

  /** A file that cannot be read may hold any resource. */
  private Predicate<String> titlesIn(String name) {
    Path source = folder().resolve(name);
    List<String> names = new ArrayList<>();
    List<Diagnostic> problems = new ArrayList<>();
    if (Files.isRegularFile(source)) {
      Manifests.of(source)
          .read(
              Limits.defaults(),
              document -> {
                ResourceId id = ResourceId.of(document.tree());
                names.add("/" + id.kind() + "/" + id.name());
              },
              problems::add);
    }
    return title -> !problems.isEmpty() || names.stream().anyMatch(("/" + title)::endsWith);
  }

  /** Writes the file if it has to change, and returns a note for the user. */
  Optional<String> finish(PolicySet policies, CheckSummary summary) {
    if (!summary.isSuccess()) {
      return isRecording
          ? Optional.of(file + " was not written, since an input cannot be used")
          : Optional.empty();
    }
    if (isRecording) {
      BaselineFile.write(file, kept);
      return Optional.of("wrote " + kept.size() + " violations to " + file);
    }
    Set<String> ran = new HashSet<>();
    policies.policies().forEach(policy -> ran.add(policy.qualifiedName()));
    int mended = 0;
    for (BaselineFile.Entry entry : unmatched.values().stream().flatMap(List::stream).toList()) {
      if (ran.contains(entry.key().policy()) && wasLookedFor(entry)) {
        mended++;
      } else {
        kept.add(entry);
      }
    }
    if (mended == 0) {
      return Optional.empty();
    }
    BaselineFile.write(file, kept);
    return Optional.of("removed " + mended + " mended violations from " + file + "; commit it");
  }

  // A run over some of the files is no evidence about the others. A name that is no file, such as
  // that of standard input, may stand for other resources in each run.
  private boolean wasLookedFor(BaselineFile.Entry entry) {
    if (entry.file().startsWith("<")) {
      return resourcesSeen.contains(List.of(entry.file(), entry.key().resource()));
    }
    return filesRead.contains(entry.file()) || !Files.exists(folder().resolve(entry.file()));
  }

  private Path folder() {
    return requireNonNull(file.toAbsolutePath().normalize().getParent());
  }

  private String relative(String source) {
    File named = new File(source);
    if (!named.isFile()) {
      return source.startsWith("<") ? source : "<" + source + ">";
    }
    return folder()
        .relativize(named.toPath().toAbsolutePath().normalize())
        .toString()
        .replace(File.separatorChar, '/');
  }
}
