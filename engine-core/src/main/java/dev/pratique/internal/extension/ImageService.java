package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.image.ImageSession;

/** Registry access and signature verification. The image module offers it. Thread-safe. */
public interface ImageService {
  /**
   * Starts the image work of one policy for one request. Nothing is contacted yet.
   *
   * @param context gives the rule, under which results are cached, and the namespace that it is
   *     confined to
   * @param credentials the policy's {@code spec.credentials}, or a missing node
   */
  ImageSession open(RuleContext context, JsonNode credentials);
}
