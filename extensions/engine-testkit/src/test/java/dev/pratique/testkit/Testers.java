package dev.pratique.testkit;

import dev.pratique.Manifests;

/** Makes the testers of the tests. */
final class Testers {
  private Testers() {}

  static PolicyTester tester(String policies) {
    return PolicyTester.builder(Manifests.text("policy.yaml", policies)).build();
  }
}
