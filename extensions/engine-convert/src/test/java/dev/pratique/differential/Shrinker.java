package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.internal.patch.JsonDiff;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Makes what went wrong small enough to read. */
final class Shrinker {
  private static final Set<String> IDENTITY =
      Set.of("/apiVersion", "/kind", "/metadata", "/metadata/name", "/metadata/namespace");

  private final Kyverno kyverno;

  Shrinker(Kyverno kyverno) {
    this.kyverno = kyverno;
  }

  /**
   * Drops each part of the resource that Pratique's answer does not depend on. Kyverno is slow, so
   * it is asked only once, whether the mismatch is still there.
   */
  Mismatch shrink(Mismatch mismatch) throws IOException, InterruptedException {
    JsonNode resource = mismatch.resource();
    Object answer = answer(mismatch, resource);
    List<String> pointers = Trees.pointers(resource);
    Collections.reverse(pointers);
    for (String pointer : pointers) {
      JsonNode smaller = Trees.with(resource, pointer, MissingNode.getInstance());
      if (!IDENTITY.contains(pointer) && answer(mismatch, smaller).equals(answer)) {
        resource = smaller;
      }
    }
    Comparison again = new Comparison(kyverno);
    again.add(new Batch(List.of(mismatch.policy()), List.of(resource), mismatch.admission()));
    return again.mismatches.stream()
        .filter(found -> found.kind().equals(mismatch.kind()))
        .findFirst()
        .orElse(mismatch);
  }

  private static Object answer(Mismatch mismatch, JsonNode resource) {
    Answers answers =
        Answers.ofPratique(
            new Batch(List.of(mismatch.policy()), List.of(resource), mismatch.admission()));
    return List.of(answers.results, JsonDiff.between(list(resource), answers.output(resource)));
  }

  /** Halves a batch that Kyverno crashes on, for as long as it does. */
  Batch shrink(Batch crashing) throws IOException, InterruptedException {
    for (Batch half : crashing.halves()) {
      try {
        kyverno.apply(half);
      } catch (Kyverno.Crash crash) {
        return shrink(half);
      }
    }
    return crashing;
  }
}
