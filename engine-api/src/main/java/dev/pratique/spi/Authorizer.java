package dev.pratique.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;

/** Says what a user may do, for CEL's {@code authorizer}. */
@FunctionalInterface
public interface Authorizer {
  /**
   * Answers a SubjectAccessReview.
   *
   * @param spec the review's {@code spec}
   * @return its {@code status}, with {@code allowed} and perhaps {@code reason}
   */
  Lookup<JsonNode> review(JsonNode spec, Deadline deadline);
}
