package dev.pratique.cel.internal.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.library.Libraries;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.JsonText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.random.RandomGenerator;

/** Evaluates expressions for tests, at a fixed time and with a seeded source of randomness. */
public final class Evaluations {
  public static final Instant NOW = Instant.parse("2026-03-04T05:06:07Z");

  public static final CelEnvironment ENVIRONMENT =
      Libraries.STANDARD.withInput("object", "dyn", host -> ((TestHost) host).object());

  private Evaluations() {}

  public record TestHost(JsonNode object, Instant now, RandomGenerator random)
      implements EvaluationInputs {}

  public static JsonNode json(String text) {
    return JsonText.parse(text.replace('\'', '"'), Limits.defaults());
  }

  public static Activation activation(JsonNode object, Limits limits) {
    return new Activation(new TestHost(object, NOW, new Random(1)), Budget.of(limits));
  }

  public static Object evaluate(String expression, JsonNode object) {
    return ENVIRONMENT
        .compile(expression)
        .orElseThrow()
        .evaluate(activation(object, Limits.defaults()));
  }

  /** Returns the result as JSON text, or the message of the error after {@code error: }. */
  public static String outcome(String expression, JsonNode object) {
    try {
      return JsonText.write(
          Values.toJson(evaluate(expression, object), Budget.of(Limits.defaults())));
    } catch (CelException e) {
      return "error: " + e.getMessage();
    }
  }

  /** Reads a file of lines {@code EXPRESSION ==> OUTCOME} from the tests' resources. */
  public static Map<String, String> examples(String name) {
    try (var in = Evaluations.class.getResourceAsStream(name)) {
      Map<String, String> examples = new LinkedHashMap<>();
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.split(" ==> ", 2))
          .forEach(parts -> examples.put(parts[0], parts[1]));
      return examples;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
