package dev.pratique.cel.internal.language;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Our evaluator and cel-java's give the same value, or both an error. */
class AgreementTest {
  private static final long SEED = Long.getLong("pratique.seed", 20_260_304);
  private static final int EXPRESSIONS = Integer.getInteger("pratique.expressions", 2000);
  private static final String ERROR = "an error";

  private static final CelOptions OPTIONS =
      CelOptions.current()
          .enablePrattParser(true)
          .enableHeterogeneousNumericComparisons(true)
          .build();
  private static final Cel REFERENCE =
      CelFactory.plannerCelBuilder()
          .setOptions(OPTIONS)
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addVar("object", SimpleType.DYN)
          .addCompilerLibraries(
              CelExtensions.optional(),
              CelExtensions.bindings(),
              CelExtensions.strings(),
              CelExtensions.math(),
              CelExtensions.sets(),
              CelExtensions.lists(),
              CelExtensions.comprehensions())
          .addRuntimeLibraries(
              CelExtensions.optional(),
              CelExtensions.strings(),
              CelExtensions.math(),
              CelExtensions.sets(),
              CelExtensions.lists(),
              CelExtensions.comprehensions())
          .build();

  @Test
  void generatedExpressionsHaveTheSameOutcome() throws CelValidationException {
    JsonNode object = Evaluations.json(ExpressionGenerator.OBJECT);
    Map<String, Object> input =
        Map.of("object", forReference(ConformanceTest.describe(Values.of(object))));
    ExpressionGenerator generator = new ExpressionGenerator(SEED);
    List<String> disagreements = new ArrayList<>();
    int errors = 0;
    for (int i = 0; i < EXPRESSIONS; i++) {
      String expression = generator.next();
      Object expected = referenceOutcome(expression, input);
      Object actual = ourOutcome(expression, object);
      if (!expected.equals(actual)) {
        disagreements.add(expression + " gives " + actual + " and not " + expected + "\n");
      }
      errors += expected.equals(ERROR) ? 1 : 0;
    }
    disagreements.sort(Comparator.comparingInt(String::length));
    assertThat(disagreements.stream().limit(10)).as("seed %d", SEED).isEmpty();
    assertThat(errors).isBetween(EXPRESSIONS / 10, EXPRESSIONS * 6 / 10);
  }

  private static Object referenceOutcome(String expression, Map<String, Object> input)
      throws CelValidationException {
    try {
      return REFERENCE.createProgram(REFERENCE.compile(expression).getAst()).eval(input);
    } catch (CelEvaluationException e) {
      return ERROR;
    }
  }

  private static Object ourOutcome(String expression, JsonNode object) {
    try {
      return ConformanceTest.describe(Evaluations.evaluate(expression, object));
    } catch (CelException e) {
      return ERROR;
    }
  }

  private static Object forReference(Object object) {
    Map<Object, Object> fields = new HashMap<>((Map<?, ?>) object);
    fields.put("none", NullValue.NULL_VALUE);
    return fields;
  }
}
