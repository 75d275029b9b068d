package dev.pratique;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A policy as Kubernetes' own admission policies, which the API server runs without a webhook. Get
 * one from {@link PolicySet#translate}. Immutable.
 */
@Incubating
public interface NativeTranslation {
  /**
   * Returns whether the policy asks a controller to translate it, with {@code
   * validate.cel.generate} or in {@code autogen}.
   */
  boolean isRequested();

  /**
   * Returns each ValidatingAdmissionPolicy or MutatingAdmissionPolicy, followed by its binding.
   * They are in {@code admissionregistration.k8s.io/v1}, and valid in its earlier versions too. The
   * list is empty exactly when there are {@link #obstacles}.
   */
  List<JsonNode> resources();

  /** Returns why the policy cannot be translated, a sentence for each reason. */
  List<String> obstacles();

  /**
   * Returns what the engine checks and the {@link #resources} do not. Keep such a policy behind a
   * webhook as well.
   */
  List<String> gaps();
}
