package dev.pratique.quickstart;

import dev.pratique.Decision;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import java.io.PrintStream;
import java.nio.file.Path;

/** Checks the manifests in one folder against the policies in another. */
public final class Quickstart {
  private Quickstart() {}

  public static void main(String[] args) {
    if (args.length != 2) {
      System.err.println("usage: quickstart POLICIES MANIFESTS");
      System.exit(2);
    }
    check(Path.of(args[0]), Path.of(args[1]), System.out);
  }

  static void check(Path policyDir, Path manifestDir, PrintStream out) {
    PolicySet policies = PolicyEngine.create().compile(Manifests.of(policyDir)).orElseThrow();
    for (Manifest manifest : Manifests.of(manifestDir).read()) {
      Decision decision = policies.evaluate(Request.create(manifest));
      out.println(decision.request() + (decision.allowed() ? " is allowed" : " is denied"));
      for (RuleResult problem : decision.problems()) {
        Position where = manifest.positionOf(problem.path().orElse(""));
        out.println("  " + where + " [" + problem.action() + "] " + problem.message());
      }
      decision.patch().forEach(operation -> out.println("  patch " + operation));
    }
  }
}
