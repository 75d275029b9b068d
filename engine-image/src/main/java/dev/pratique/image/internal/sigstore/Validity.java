package dev.pratique.image.internal.sigstore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.internal.value.json.Json;
import java.time.Instant;

/** A closed interval of time. */
public record Validity(Instant start, Instant end) {
  static final Validity ALWAYS = new Validity(Instant.MIN, Instant.MAX);

  static Validity parse(JsonNode range) {
    return new Validity(
        Documents.instant(Json.text(range, "start"), "validFor.start"),
        range.hasNonNull("end")
            ? Documents.instant(Json.text(range, "end"), "validFor.end")
            : Instant.MAX);
  }

  boolean contains(Instant time) {
    return !time.isBefore(start) && !time.isAfter(end);
  }
}
