package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A document that was parsed to its end without keeping its {@code items}.
 *
 * @param envelope the document with no item but the first, which helps to tell what it is
 * @param items where each item is written
 */
public record Outline(JsonNode envelope, List<Span> items) {}
