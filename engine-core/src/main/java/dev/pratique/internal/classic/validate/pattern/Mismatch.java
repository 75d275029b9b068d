package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A field that fails a pattern.
 *
 * @param pointer the field's JSON Pointer below the value that was matched
 * @param expectation what was wanted, in words, with {@code %v} standing for {@code wanted}
 * @param wanted the part of the pattern that failed
 * @param found the field's value; a missing node if there is none
 * @param culprits what is at fault: the value, the elements of it that do not match, or the element
 *     that it lacks
 */
public record Mismatch(
    String pointer, String expectation, JsonNode wanted, JsonNode found, List<JsonNode> culprits) {
  Mismatch withCulprits(List<JsonNode> atFault) {
    return new Mismatch(pointer, expectation, wanted, found, atFault);
  }
}
