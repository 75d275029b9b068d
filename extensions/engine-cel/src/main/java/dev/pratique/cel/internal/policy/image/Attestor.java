package dev.pratique.cel.internal.policy.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An entry of {@code attestors}, whose keys and certificates may be expressions. Immutable. */
final class Attestor {
  /** Where an expression can be, and the field that its result fills. */
  private static final List<List<String>> COMPUTABLE =
      List.of(
          List.of("cosign", "key", "data"),
          List.of("cosign", "certificate", "cert", "value"),
          List.of("cosign", "certificate", "certChain", "value"),
          List.of("notary", "certs", "value"),
          List.of("notary", "tsaCerts", "value"));

  private final JsonNode written;
  private final Map<List<String>, Expression> computed = new LinkedHashMap<>();

  Attestor(Field attestor, ExpressionCompiler expressions) {
    this.written = attestor.json();
    if (attestor.get("cosign").isPresent() == attestor.get("notary").isPresent()) {
      attestor.error(
          Code.CONFLICTING_FIELDS,
          "an attestor is either `cosign` or `notary`",
          "give exactly one of them");
    }
    for (List<String> path : COMPUTABLE) {
      Field owner = attestor;
      for (String step : path.subList(0, path.size() - 1)) {
        owner = owner.get(step);
      }
      if (owner.get("expression").hasContent()) {
        computed.put(path, expressions.compile(owner.get("expression"), "string"));
      }
    }
  }

  JsonNode resolve(Run run) {
    JsonNode resolved = written;
    for (Map.Entry<List<String>, Expression> field : computed.entrySet()) {
      List<String> owner = field.getKey().subList(0, field.getKey().size() - 1);
      ObjectNode filled =
          Json.shallowCopy(resolved.at("/" + String.join("/", owner)))
              .put(field.getKey().get(owner.size()), field.getValue().text(run));
      filled.remove("expression");
      resolved = Json.with(resolved, owner, filled);
    }
    return resolved;
  }
}
