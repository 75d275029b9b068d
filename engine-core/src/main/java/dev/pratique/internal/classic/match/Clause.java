package dev.pratique.internal.classic.match;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.request.Subject;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One field of a resource filter, such as {@code namespaces}.
 *
 * @param source what the policy says, for the trace
 * @param actual what the request has, for the trace
 */
record Clause(Field source, Predicate<Subject> test, Function<Subject, JsonNode> actual) {
  void explain(Subject subject, boolean held) {
    // "/spec/rules/0/match/any/0/resources/kinds" reads best from "match" on.
    String pointer = source.pointer();
    String place =
        pointer.substring(Math.max(pointer.indexOf("/match/"), pointer.indexOf("/exclude/")) + 1);
    subject
        .environment()
        .trace()
        .step(
            Explanation.Kind.MATCH,
            place + (held ? ": %v is among %v" : ": %v is not among %v"),
            actual.apply(subject),
            source.json());
  }
}
