package dev.pratique.cel.internal.policy.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** A value in a generation template. */
public sealed interface TemplateNode {
  /** A value with no placeholder in it. */
  record Fixed(JsonNode value) implements TemplateNode {}

  /** A placeholder. As a whole scalar it gives any value. */
  record Placeholder(CelText expression) implements TemplateNode {}

  /** A text joined from fixed parts and placeholders. */
  record Joined(List<TemplateNode> parts) implements TemplateNode {}

  /** A list with placeholders in it. */
  record Sequence(List<TemplateNode> elements) implements TemplateNode {}

  /** A map with placeholders in its values. */
  record Mapping(Map<String, TemplateNode> fields) implements TemplateNode {}
}
