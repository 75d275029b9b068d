package dev.pratique.image.internal.attestor;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A statement that an attestor signed, and the best that is known of when. */
public record Attested(JsonNode statement, Instant time) {
  /** Sorts statements that are in the registry's order, where the later of two equals is newer. */
  public static List<Attested> newestFirst(List<Attested> statements) {
    List<Attested> sorted = new ArrayList<>(statements);
    sorted.sort(Comparator.comparing(Attested::time));
    Collections.reverse(sorted);
    return sorted;
  }
}
