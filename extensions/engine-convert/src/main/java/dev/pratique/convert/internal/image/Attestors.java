package dev.pratique.convert.internal.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Translates the attestors of one {@code verifyImages} entry. Not thread-safe. */
final class Attestors {
  private static final String END_OF_KEY = "-----END PUBLIC KEY-----";

  private final ImageCheckSpec check;
  private final ArrayNode written = Json.array();

  Attestors(ImageCheckSpec check) {
    this.check = check;
  }

  ArrayNode written() {
    return written;
  }

  /** Returns whether every set is met, given a call that counts which of some attestors vouch. */
  Cel areMet(List<AttestorSet> sets, UnaryOperator<Cel> count) {
    List<Cel> tests = new ArrayList<>();
    for (AttestorSet set : sets) {
      List<Cel> names =
          set.entries().stream()
              .flatMap(entry -> translate(entry).stream())
              .map(this::named)
              .toList();
      int needed = set.count().intOr(0) > 0 ? set.count().intOr(0) : names.size();
      tests.add(count.apply(Cel.list(names)).compare(">=", Cel.of(needed)));
    }
    return Logic.and(tests);
  }

  private Cel named(ObjectNode attestor) {
    for (JsonNode known : written) {
      if (Json.shallowCopy(known).without("name").equals(attestor)) {
        return Cel.name("attestors").field(Json.text(known, "name"));
      }
    }
    String name = "signer" + (written.isEmpty() ? "" : Integer.toString(written.size() + 1));
    written.addObject().put("name", name).setAll(attestor);
    return Cel.name("attestors").field(name);
  }

  /** An entry with several public keys is as many attestors. */
  private List<ObjectNode> translate(AttestorSet.Attestor entry) {
    if (entry.nested().isPresent()) {
      throw UnconvertibleException.at(
          entry.source(),
          "a set of attestors within another is not converted",
          "count the signatures of each set in an expression, by hand");
    }
    if (check.type().text().equals("Notary")) {
      AttestorSet.Certificates trusted =
          entry
              .certificates()
              .orElseThrow(
                  () ->
                      UnconvertibleException.at(
                          entry.source(), "a Notary attestor has no `certificates`", "give them"));
      ObjectNode notary = Json.object();
      notary
          .withObject("/notary/certs")
          .put(
              "value",
              (trusted.cert().text().strip() + "\n" + trusted.certChain().text()).strip() + "\n");
      return List.of(notary);
    }
    ObjectNode cosign = Json.object();
    entry
        .certificates()
        .ifPresent(
            trusted -> {
              copy(trusted.cert(), cosign, "/certificate/cert", "value");
              copy(trusted.certChain(), cosign, "/certificate/certChain", "value");
              logs(trusted.rekor(), trusted.ctlog(), cosign);
            });
    entry.keyless().ifPresent(keyless -> keyless(keyless, cosign));
    ObjectNode annotations =
        Json.shallowCopy(check.annotations().json())
            .setAll(Json.shallowCopy(entry.annotations().json()));
    if (!annotations.isEmpty()) {
      cosign.set("annotations", annotations);
    }
    copy(
        entry.repository().hasContent() ? entry.repository() : check.repository(),
        cosign,
        "/source",
        "repository");
    List<ObjectNode> signers =
        entry.keys().map(keys -> keys(keys, entry, cosign)).orElse(List.of(cosign));
    return signers.stream().map(each -> Json.object().<ObjectNode>set("cosign", each)).toList();
  }

  private static void keyless(AttestorSet.Keyless keyless, ObjectNode cosign) {
    if (keyless.additionalExtensions().hasContent()) {
      throw UnconvertibleException.at(
          keyless.additionalExtensions(),
          "Kyverno's ImageValidatingPolicy does not check `additionalExtensions`",
          "keep the rule");
    }
    ObjectNode identity = cosign.withObject("/keyless").putArray("identities").addObject();
    identify(keyless.issuer(), keyless.issuerRegExp(), identity);
    identify(keyless.subject(), keyless.subjectRegExp(), identity);
    copy(keyless.roots(), cosign, "/keyless", "roots");
    logs(keyless.rekor(), keyless.ctlog(), cosign);
  }

  /** An identity knows no wildcards, and needs both its parts. */
  private static void identify(Field text, Field expression, ObjectNode identity) {
    if (text.hasContent() && expression.hasContent()) {
      throw UnconvertibleException.at(
          expression,
          "an identity has `" + text.key() + "` or `" + expression.key() + "`, not both",
          "keep one");
    }
    if (text.hasContent() && !Wildcard.isPattern(text.text())) {
      identity.put(text.key(), text.text());
    } else {
      identity.put(expression.key(), expression.textOr(Wildcards.regex(text.textOr("*"))));
    }
  }

  private static List<ObjectNode> keys(
      AttestorSet.Keys keys, AttestorSet.Attestor entry, ObjectNode cosign) {
    String algorithm =
        keys.signatureAlgorithm().textOr(entry.signatureAlgorithm().textOr("sha256"));
    ObjectNode key = cosign.withObject("/key");
    if (!algorithm.equals("sha256")) {
      key.put("hashAlgorithm", algorithm);
    }
    logs(keys.rekor(), keys.ctlog(), cosign);
    String text = keys.kms().textOr(keys.publicKeys().text()).strip();
    List<String> secret =
        keys.secret()
            .map(name -> List.of(name.namespace().text(), name.name().text()))
            .orElse(
                text.startsWith("k8s://")
                    ? Splitter.on('/').splitToList(text.substring("k8s://".length()))
                    : List.of());
    if (secret.size() == 2) {
      Cel stored =
          Cel.call(
              "resource.Get",
              Cel.of("v1"),
              Cel.of("secrets"),
              Cel.of(secret.get(0)),
              Cel.of(secret.get(1)));
      key.put(
          "expression",
          Cel.call("string", Cel.call("base64.decode", stored.field("data").field("cosign.pub")))
              .toString());
    } else if (!text.contains(END_OF_KEY)) {
      key.put("kms", text);
    } else {
      return Splitter.on(END_OF_KEY)
          .trimResults()
          .omitEmptyStrings()
          .splitToStream(text)
          .map(
              one ->
                  (ObjectNode)
                      Json.with(
                          cosign,
                          List.of("key", "data"),
                          TextNode.valueOf(one + "\n" + END_OF_KEY + "\n")))
          .toList();
    }
    return List.of(cosign);
  }

  private static void logs(
      AttestorSet.Rekor rekor, AttestorSet.CertificateLog ctlog, ObjectNode cosign) {
    copy(rekor.url(), cosign, "/ctlog", "url");
    copy(rekor.pubkey(), cosign, "/ctlog", "rekorPubKey");
    copy(ctlog.pubkey(), cosign, "/ctlog", "ctLogPubKey");
    copy(ctlog.tsaCertChain(), cosign, "/ctlog", "tsaCertChain");
    if (rekor.ignoresLog()) {
      cosign.withObject("/ctlog").put("insecureIgnoreTlog", true);
    }
    if (ctlog.ignoresSct()) {
      cosign.withObject("/ctlog").put("insecureIgnoreSCT", true);
    }
  }

  private static void copy(Field value, ObjectNode into, String pointer, String name) {
    if (value.hasContent()) {
      into.withObject(pointer).set(name, value.json());
    }
  }
}
