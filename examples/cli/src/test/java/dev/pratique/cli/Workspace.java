package dev.pratique.cli;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A folder of policies and resources for a test of the command line. */
abstract class Workspace {
  static final String LIMITS =
      "validate: {message: at most 2Gi, pattern: {spec: {containers: [{memory: <=2Gi}]}}}";
  static final String LABEL =
      "mutate: {patchStrategicMerge: {metadata: {labels: {+(team): none}}}}";

  @TempDir Path folder;

  Path file(String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Writes NAME.yaml, a policy whose rule {@code r} matches Pods and has these fields from line 9
   * on.
   */
  Path policy(String name, String ruleFields) {
    return file(
        name + ".yaml",
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: %s}
        spec:
          background: false
          rules:
          - name: r
            match: {any: [{resources: {kinds: [Pod]}}]}
        """
                .formatted(name)
            + ruleFields.indent(4));
  }

  /** Returns a Pod of eight lines, with the memory on the seventh. */
  static String pod(String name, String memory) {
    return "apiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec:\n  containers:\n  - name: c\n    memory: %s\n---\n"
        .formatted(name, memory);
  }

  /** Returns output with paths relative to the folder. */
  String relative(String output) {
    return output.replace(folder + File.separator, "");
  }
}
