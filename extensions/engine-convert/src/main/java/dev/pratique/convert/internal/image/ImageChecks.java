package dev.pratique.convert.internal.image;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.validate.Validation;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One entry of {@code verifyImages}, as the fields of an ImageValidatingPolicy.
 *
 * @param fields all but its validations
 */
public record ImageChecks(ObjectNode fields, List<Validation> validations) {
  public static ImageChecks of(ImageCheckSpec check, RuleSpec rule, Scope scope) {
    refuseWhatHasNoCounterpart(check, rule);
    ObjectNode fields = Json.object();
    fields.set("matchImageReferences", ImageGlobs.references(check));
    fields
        .putObject("validationConfigurations")
        .put("mutateDigest", check.mutatesDigest())
        .put("verifyDigest", check.verifiesDigest())
        .put("required", check.isRequired());
    if (check.credentials().source().hasContent()) {
      fields.set("credentials", check.credentials().source().json());
    }
    Attestors attestors = new Attestors(check);
    Cel images =
        scope
            .draft()
            .variables()
            .named(
                "allImages",
                Stream.of("containers", "initContainers", "ephemeralContainers")
                    .map(Cel.name("images")::field)
                    .reduce(Cel.EMPTY_LIST, Cel::plus));
    Function<UnaryOperator<Cel>, Cel> ofAll = test -> scope.locals().all(images, "ref", test);
    List<Validation> validations = new ArrayList<>();
    validations.add(
        new Validation(
            ofAll.apply(
                ref ->
                    attestors.areMet(
                        check.attestors(),
                        signers -> Cel.call("verifyImageSignatures", ref, signers))),
            Cel.of("An image lacks a signature that it needs.")));
    for (ImageCheckSpec.Attestation attestation : check.attestations()) {
      String type = attestation.type().textOr(attestation.predicateType().text());
      String name =
          "attestation" + (validations.size() == 1 ? "" : Integer.toString(validations.size()));
      fields
          .withArray("attestations")
          .addObject()
          .put("name", name)
          .putObject(check.type().text().equals("Notary") ? "referrer" : "intoto")
          .put("type", type);
      Cel named = Cel.name("attestations").field(name);
      validations.add(
          new Validation(
              ofAll.apply(
                  ref ->
                      attestors.areMet(
                          attestation.attestors(),
                          signers -> Cel.call("verifyAttestationSignatures", ref, named, signers))),
              Cel.of("An image lacks a signed attestation of type " + type + ".")));
    }
    if (attestors.written().isEmpty()) {
      throw UnconvertibleException.at(
          check.source(),
          "the entry has no attestors, which an ImageValidatingPolicy needs",
          "to ask for digests, use `image(c.image).containsDigest()` in a ValidatingPolicy");
    }
    fields.set("attestors", attestors.written());
    return new ImageChecks(
        fields, validations.stream().filter(each -> !each.test().equals(Cel.TRUE)).toList());
  }

  private static void refuseWhatHasNoCounterpart(ImageCheckSpec check, RuleSpec rule) {
    ImageCheckSpec.DeprecatedSigner old = check.deprecatedSigner();
    refuse(
        List.of(old.key(), old.roots(), old.subject(), old.issuer()),
        "this deprecated field is not converted",
        "move the signer under `attestors`");
    refuse(
        List.of(rule.imageExtractorMap()),
        "`imageExtractors` are not converted",
        "write an expression for each under `images`, by hand");
    refuse(
        List.of(check.skipImageReferences().source()),
        "`matchImageReferences` cannot leave images out by a wildcard",
        "write an `expression` over `ref` by hand, which sees the image as it is spelt");
    refuse(
        List.of(check.source().get("validate")),
        "`validate` over several attestations is not converted",
        "test `extractPayload` by hand");
    refuse(
        check.attestations().stream().map(ImageCheckSpec.Attestation::conditionList).toList(),
        "conditions have to hold for each statement, and `extractPayload` gives only one",
        "test `extractPayload` by hand, if an image has one statement of the type");
    if (check.attestations().stream().anyMatch(each -> each.attestors().isEmpty())) {
      throw UnconvertibleException.at(
          check.source(), "an attestation has no attestors", "name who has to have signed it");
    }
    if (check.source().json().toString().contains("{{")) {
      throw UnconvertibleException.at(
          check.source(),
          "variables in `verifyImages` are not converted",
          "give the key as an `expression` by hand");
    }
  }

  private static void refuse(List<Field> fields, String reason, String advice) {
    for (Field field : fields) {
      if (field.hasContent()) {
        throw UnconvertibleException.at(field, reason, advice);
      }
    }
  }
}
