package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.pratique.image.internal.sigstore.SigningCertificate;
import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Whom a certificate has to name. A part that is not given matches anything. */
public final class Identity {
  private record Expectation(String text, Predicate<String> test) {}

  private final List<Expectation> anySubject;
  private final List<Expectation> everyIssuer;
  private final Map<String, Wildcard> extensions = new TreeMap<>();

  private Identity(List<Expectation> anySubject, List<Expectation> everyIssuer, JsonNode wanted) {
    wanted
        .properties()
        .forEach(pair -> extensions.put(pair.getKey(), Wildcard.of(pair.getValue().asText())));
    this.anySubject = anySubject;
    this.everyIssuer = everyIssuer;
  }

  /** Reads a ClusterPolicy's {@code keyless}, whose texts may hold wildcards. */
  static Identity withWildcards(AttestorSet.Keyless keyless) {
    return new Identity(
        both("subject", keyless.subject().text(), keyless.subjectRegExp().text()),
        both("issuer", keyless.issuer().text(), keyless.issuerRegExp().text()),
        keyless.additionalExtensions().json());
  }

  /** Reads an ImageValidatingPolicy's identity, where an expression replaces the exact text. */
  static Identity exact(JsonNode identity, JsonNode extensions) {
    // Left out, a subject matches anybody, so one that came out empty must not count as left out.
    if (identity.hasNonNull("subjectExpression")
        && Json.text(identity, "subjectRegExp").isEmpty()
        && !Json.text(identity, "subjectExpression").isEmpty()) {
      throw rejected("`subjectExpression` gave no subject");
    }
    return new Identity(either(identity, "subject"), either(identity, "issuer"), extensions);
  }

  boolean namesSubjectAndIssuer() {
    return !anySubject.isEmpty() && !everyIssuer.isEmpty();
  }

  /** Returns how the certificate differs, if it does. */
  Optional<String> mismatch(SigningCertificate certificate) {
    if (!anySubject.isEmpty()) {
      List<String> subjects = certificate.subjects();
      if (anySubject.stream().noneMatch(wanted -> subjects.stream().anyMatch(wanted.test))) {
        return mismatch("subject", anySubject.get(0).text, String.join(", ", subjects));
      }
    }
    for (Expectation wanted : everyIssuer) {
      if (!wanted.test.test(certificate.issuer())) {
        return mismatch("issuer", wanted.text, certificate.issuer());
      }
    }
    for (Map.Entry<String, Wildcard> wanted : extensions.entrySet()) {
      String value = certificate.extension(wanted.getKey());
      if (!wanted.getValue().matches(value)) {
        return mismatch("extension", wanted.getValue() + " for key " + wanted.getKey(), value);
      }
    }
    return Optional.empty();
  }

  private static Optional<String> mismatch(String what, String expected, String received) {
    return Optional.of(what + " mismatch: expected " + expected + ", received " + received);
  }

  private static List<Expectation> both(String field, String text, String regex) {
    List<Expectation> expectations = new ArrayList<>();
    if (!text.isEmpty()) {
      expectations.add(new Expectation(text, Wildcard.of(text)::matches));
    }
    expectations.addAll(expression(field, regex));
    return expectations;
  }

  private static List<Expectation> either(JsonNode source, String field) {
    String text = Json.text(source, field);
    List<Expectation> expression = expression(field, Json.text(source, field + "RegExp"));
    return expression.isEmpty() && !text.isEmpty()
        ? List.of(new Expectation(text, text::equals))
        : expression;
  }

  private static List<Expectation> expression(String field, String text) {
    if (text.isEmpty()) {
      return List.of();
    }
    try {
      Pattern pattern = Pattern.compile(text);
      return List.of(new Expectation(text, value -> pattern.matcher(value).find()));
    } catch (PatternSyntaxException e) {
      throw rejected("invalid regexp for " + field + ": " + text + " : " + e.getMessage());
    }
  }
}
