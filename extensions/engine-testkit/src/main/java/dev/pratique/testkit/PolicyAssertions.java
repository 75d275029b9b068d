package dev.pratique.testkit;

import dev.pratique.Decision;
import dev.pratique.Incubating;
import java.nio.file.Path;

/**
 * The entry point of the assertions. It can be imported statically beside AssertJ's own.
 * Thread-safe.
 */
public final class PolicyAssertions {
  private PolicyAssertions() {}

  /** Returns assertions on a decision, which best comes from a {@link PolicyTester}. */
  public static DecisionAssert assertThat(Decision decision) {
    return new DecisionAssert(decision);
  }

  /** Returns the assertion that a folder of manifests, charts and kustomizations complies. */
  @Incubating
  public static FolderAssert assertThatFolder(Path folder) {
    return new FolderAssert(folder);
  }
}
