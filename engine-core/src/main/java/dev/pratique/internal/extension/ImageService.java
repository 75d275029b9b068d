package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.internal.extension.image.ImageSession;
import java.time.Instant;

/** Registry access and signature verification. The image module offers it. Thread-safe. */
public interface ImageService {
  /**
   * Starts the image work of one policy for one request. Nothing is contacted yet.
   *
   * @param policy the compiled policy or rule; what was verified is cached under its identity
   * @param credentials the policy's {@code spec.credentials}, or a missing node
   */
  ImageSession open(Object policy, JsonNode credentials, Instant now, Deadline deadline);
}
