package dev.pratique.maven;

import dev.pratique.offline.check.PolicyLint;
import dev.pratique.offline.report.Printable;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Reports all that is wrong with the policies and exceptions, without running them. */
@Mojo(
    name = "lint",
    defaultPhase = LifecyclePhase.VALIDATE,
    requiresProject = false,
    threadSafe = true)
public final class LintMojo extends PolicyMojo {
  /** Fails on warnings too. */
  @Parameter(property = "pratique.strict", defaultValue = "false")
  private boolean strict;

  @Override
  void run() throws MojoFailureException {
    PolicyLint lint = PolicyLint.of(policies(), limits());
    lint.diagnostics().forEach(this::report);
    lint.notes().forEach(note -> log(Printable.line(note), getLog()::info));
    if (lint.errors() > 0 || (strict && !lint.diagnostics().isEmpty())) {
      throw new MojoFailureException("The policies have faults (" + lint + "); see above");
    }
    getLog().info(lint.toString());
  }
}
