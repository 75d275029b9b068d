package dev.pratique.cel.internal.policy.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.model.AttestorSpec;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.Run;
import java.util.List;

/**
 * An entry of {@code attestors}, in which keys, certificates and subjects may be expressions.
 * Immutable.
 */
final class Attestor {
  private record Computed(
      String owner, String writtenField, String resultField, Expression expression) {}

  private final JsonNode written;
  private final List<Computed> computed;

  Attestor(AttestorSpec spec, ExpressionCompiler compiler) {
    this.written = spec.written();
    this.computed =
        spec.computed().stream()
            .map(
                each ->
                    new Computed(
                        each.owner(),
                        each.expression().field().key(),
                        each.resultField(),
                        compiler.compile(each.expression(), "string")))
            .toList();
  }

  /** Returns the attestor with each expression replaced by its result. */
  JsonNode resolve(Run run) {
    JsonNode resolved = computed.isEmpty() ? written : written.deepCopy();
    for (Computed each : computed) {
      String value = each.expression.text(run);
      // An empty key or subject would mean that none was asked for.
      if (value.isEmpty()) {
        throw new CelException(
            "the attestor's expression at " + each.owner + " gave an empty string");
      }
      ((ObjectNode) resolved.at(each.owner)).put(each.resultField, value).remove(each.writtenField);
    }
    return resolved;
  }
}
