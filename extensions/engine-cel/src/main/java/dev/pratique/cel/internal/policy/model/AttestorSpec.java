package dev.pratique.cel.internal.policy.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * An entry of {@code attestors}.
 *
 * @param written the entry, in the shape that the image module takes
 * @param computed the values in it that expressions give
 */
public record AttestorSpec(String name, JsonNode written, List<Computed> computed) {
  /** The objects that take an {@code expression} in place of a {@code value}. */
  private static final List<List<String>> VALUES =
      List.of(
          List.of("cosign", "certificate", "cert"),
          List.of("cosign", "certificate", "certChain"),
          List.of("cosign", "trustedRoot"),
          List.of("notary", "certs"),
          List.of("notary", "tsaCerts"));

  /**
   * An expression whose result takes its place.
   *
   * @param owner the JSON pointer, within the attestor, of the object that holds it
   * @param resultField the field of that object that gets the result
   */
  public record Computed(String owner, CelText expression, String resultField) {}

  static AttestorSpec read(Field attestor) {
    Field cosign = attestor.get("cosign");
    if (cosign.isPresent() == attestor.get("notary").isPresent()) {
      attestor.error(
          Code.CONFLICTING_FIELDS,
          "an attestor is either `cosign` or `notary`",
          "give exactly one of them");
    }
    List<Computed> computed = new ArrayList<>();
    addIfWritten(attestor, cosign.get("key").get("expression"), "data", computed);
    for (List<String> path : VALUES) {
      Field owner = attestor;
      for (String step : path) {
        owner = owner.get(step);
      }
      addIfWritten(attestor, owner.get("expression"), "value", computed);
    }
    for (Field identity : cosign.get("keyless").get("identities").elements()) {
      Field subject = identity.get("subjectExpression");
      if (subject.hasContent() && identity.get("subjectRegExp").hasContent()) {
        subject.error(
            Code.CONFLICTING_FIELDS,
            "an identity has both `subjectExpression` and `subjectRegExp`",
            "give one of them");
      }
      addIfWritten(attestor, subject, "subjectRegExp", computed);
    }
    return new AttestorSpec(attestor.get("name").text(), attestor.json(), List.copyOf(computed));
  }

  private static void addIfWritten(
      Field attestor, Field expression, String resultField, List<Computed> computed) {
    if (expression.hasContent()) {
      String owner = expression.parent().pointer().substring(attestor.pointer().length());
      computed.add(
          new Computed(
              owner, CelText.read(expression, CelText.labelOf(attestor) + owner), resultField));
    }
  }
}
