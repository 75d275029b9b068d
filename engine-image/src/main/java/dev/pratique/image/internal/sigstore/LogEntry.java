package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.crypto.Der;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An entry of a Rekor transparency log, with the log's promise or proof that it holds it. */
public final class LogEntry {
  private final String logId;
  private final long logIndex;
  private final Instant integratedTime;
  private final byte[] body;
  private final byte @Nullable [] promise;
  private final @Nullable InclusionProof proof;

  private LogEntry(
      String logId,
      JsonNode fields,
      byte[] body,
      byte @Nullable [] promise,
      @Nullable InclusionProof proof) {
    this.logId = logId;
    this.logIndex = Documents.count(fields, "logIndex");
    this.integratedTime =
        Documents.epochSecond(Documents.count(fields, "integratedTime"), "integratedTime");
    this.body = body;
    this.promise = promise;
    this.proof = proof;
  }

  static LogEntry fromBundle(JsonNode entry, int minorVersion) {
    String required = minorVersion == 1 ? "inclusionPromise" : "inclusionProof";
    if (!entry.hasNonNull(required)) {
      throw rejected("a log entry in a version 0." + minorVersion + " bundle needs an " + required);
    }
    JsonNode proof = entry.path("inclusionProof");
    // Version 0.1 allowed a proof without a checkpoint, which proves nothing.
    boolean proves = minorVersion > 1 || proof.hasNonNull("checkpoint");
    byte[] body = Documents.binary(entry, "canonicalizedBody");
    if (entry.hasNonNull("kindVersion")) {
      new LogBody(body).requireType(entry.get("kindVersion"));
    }
    return new LogEntry(
        LogKey.hexId(entry.path("logId")),
        entry,
        body,
        entry.hasNonNull("inclusionPromise")
            ? Documents.binary(entry.get("inclusionPromise"), "signedEntryTimestamp")
            : null,
        proves ? new InclusionProof(proof) : null);
  }

  static LogEntry fromCosign(JsonNode bundle) {
    JsonNode payload = bundle.path("Payload");
    return new LogEntry(
        Json.text(payload, "logID"),
        payload,
        Documents.binary(payload, "body"),
        Documents.binary(bundle, "SignedEntryTimestamp"),
        null);
  }

  /** Reads a reply of Rekor's REST API, which has both a promise and a proof. */
  public static LogEntry fromRekor(byte[] reply) {
    JsonNode byId = Documents.object(reply, "the log's reply");
    if (byId.size() != 1) {
      throw rejected("the log's reply is not one entry");
    }
    JsonNode entry = byId.elements().next();
    JsonNode written = entry.at("/verification/inclusionProof");
    // Bundles have in base64 what this API has in hex.
    ObjectNode proof = Json.shallowCopy(written).put("rootHash", rebased(written.path("rootHash")));
    proof.putObject("checkpoint").put("envelope", Json.text(written, "checkpoint"));
    ArrayNode hashes = proof.putArray("hashes");
    written.path("hashes").forEach(hash -> hashes.add(rebased(hash)));
    return new LogEntry(
        Json.text(entry, "logID"),
        entry,
        Documents.binary(entry, "body"),
        Documents.binary(entry.path("verification"), "signedEntryTimestamp"),
        new InclusionProof(proof));
  }

  private static String rebased(JsonNode hex) {
    return Der.read(
        "inclusion proof",
        () -> Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex.asText())));
  }

  /** Returns when the entry says that it was made, which nothing may have vouched for. */
  public Instant claimedTime() {
    return integratedTime;
  }

  /** Returns when the log took the entry in. Only a promise signs that time; a proof does not. */
  Optional<Instant> signedTime() {
    return promise == null ? Optional.empty() : Optional.of(integratedTime);
  }

  LogBody body() {
    return new LogBody(body);
  }

  boolean isFrom(LogKey log) {
    return log.serves(logId);
  }

  /**
   * Checks that the log holds this entry.
   *
   * @param stamped the times that timestamp authorities gave, for an entry with none of its own
   */
  void verify(LogKey log, List<Instant> stamped) {
    if (promise != null && !log.signed(promisedBytes(), promise)) {
      throw rejected("unable to verify SET: the log did not sign this entry");
    }
    if (proof != null) {
      proof.verify(body, log, logId);
    }
    List<Instant> times = promise != null ? List.of(integratedTime) : stamped;
    if (times.isEmpty()) {
      throw rejected("a log entry without a signed time needs a trusted RFC 3161 timestamp");
    }
    if (!times.stream().allMatch(log.validity()::contains)) {
      throw rejected("the log's key was not trusted when the entry was made");
    }
  }

  // Canonical JSON: no spaces, and the keys in this order.
  private byte[] promisedBytes() {
    return JsonText.bytes(
        Json.object()
            .put("body", Base64.getEncoder().encodeToString(body))
            .put("integratedTime", integratedTime.getEpochSecond())
            .put("logID", logId)
            .put("logIndex", logIndex));
  }
}
