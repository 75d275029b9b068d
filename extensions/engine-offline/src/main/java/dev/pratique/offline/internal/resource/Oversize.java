package dev.pratique.offline.internal.resource;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;

/**
 * Tells the resources that are too large for work which multiplies their size: filling in defaults,
 * listing every offending field, or finding the line of each.
 */
public final class Oversize {
  private Oversize() {}

  public static int mostValues(Limits limits) {
    return limits.documentValues() / 10;
  }

  public static boolean is(JsonNode resource, Limits limits) {
    return count(resource) > mostValues(limits);
  }

  private static int count(JsonNode value) {
    int count = 1;
    for (JsonNode child : value) {
      count += count(child);
    }
    return count;
  }
}
