package dev.pratique.cel.internal.policy.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An ImageValidatingPolicy: a validating policy, and what it says about images.
 *
 * @param globs the globs of {@code matchImageReferences}
 * @param referenceTests its expressions
 * @param attestations by name, as the image module takes them
 * @param credentials as the image module takes them; a missing node if there are none
 */
public record ImageValidatingSpec(
    ValidatingSpec validating,
    List<String> globs,
    List<CelText> referenceTests,
    List<NamedExpression> extractors,
    List<AttestorSpec> attestors,
    Map<String, JsonNode> attestations,
    JsonNode credentials,
    boolean mutateDigest,
    boolean verifyDigest,
    boolean required) {

  public static ImageValidatingSpec read(Field document) {
    ValidatingSpec validating = ValidatingSpec.read(CommonSpec.read(document));
    Field spec = document.get("spec");
    List<String> globs = new ArrayList<>();
    List<CelText> tests = new ArrayList<>();
    for (Field reference : spec.get("matchImageReferences").elements()) {
      if (reference.get("glob").hasContent() == reference.get("expression").hasContent()) {
        reference.error(
            Code.CONFLICTING_FIELDS,
            "an image reference is either `glob` or `expression`",
            "give exactly one of them");
      } else if (reference.get("glob").hasContent()) {
        globs.add(reference.get("glob").text());
      } else {
        tests.add(NamedExpression.read(reference).expression());
      }
    }
    UniqueNames.check(spec.get("images"), "name", "image extractor");
    UniqueNames.check(spec.get("attestors"), "name", "attestor");
    UniqueNames.check(spec.get("attestations"), "name", "attestation");
    Map<String, JsonNode> attestations = new LinkedHashMap<>();
    spec.get("attestations")
        .elements()
        .forEach(each -> attestations.put(each.get("name").text(), each.json()));
    Field checks = spec.get("validationConfigurations");
    return new ImageValidatingSpec(
        validating,
        List.copyOf(globs),
        List.copyOf(tests),
        spec.get("images").elements().stream().map(NamedExpression::read).toList(),
        spec.get("attestors").elements().stream().map(AttestorSpec::read).toList(),
        Collections.unmodifiableMap(attestations),
        spec.get("credentials").json(),
        checks.get("mutateDigest").booleanOr(true),
        checks.get("verifyDigest").booleanOr(true),
        checks.get("required").booleanOr(true));
  }

  public List<CelText> expressions() {
    List<CelText> all = new ArrayList<>(validating.expressions());
    NamedExpression.expressionsOf(extractors).forEach(all::add);
    attestors.forEach(
        attestor -> attestor.computed().forEach(value -> all.add(value.expression())));
    return all;
  }

  /** Returns the expressions on which it depends whether matched images pass. */
  public List<CelText> deciding() {
    List<CelText> all =
        new ArrayList<>(validating.validations().stream().map(Validation::expression).toList());
    NamedExpression.expressionsOf(validating.common().variables()).forEach(all::add);
    attestors.forEach(
        attestor -> attestor.computed().forEach(value -> all.add(value.expression())));
    return all;
  }
}
