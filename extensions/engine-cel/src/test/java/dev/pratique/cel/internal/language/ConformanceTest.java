package dev.pratique.cel.internal.language;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.UnsignedLong;
import com.google.re2j.Pattern;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.CelByteString;
import dev.pratique.Limits;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.TypeValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.library.Libraries;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.json.Json;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the conformance tests of the CEL specification. Left out are those that need protobuf: they
 * name a message type, set a container, or have a message as an input or a result.
 *
 * <p>A case that turns the checker off, and that the checker does refuse, goes straight to the
 * planner.
 */
class ConformanceTest {
  private static final Pattern NAMES_MESSAGE =
      Pattern.compile("TestAllTypes|cel\\.expr\\.conformance|google\\.protobuf\\.\\w+\\s*\\{");

  @TestFactory
  List<DynamicTest> conformance() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(Corpus.path("cel"))) {
      for (Path file : files.sorted().toList()) {
        TextProto suite = TextProto.parse(Files.readString(file));
        for (TextProto section : suite.messages("section")) {
          for (TextProto test : section.messages("test")) {
            String id =
                String.join(
                    "/", "cel", suite.text("name"), section.text("name"), test.text("name"));
            if (!needsProtobuf(test)) {
              tests.add(KnownDifferences.test(id, () -> run(test)));
            }
          }
        }
      }
    }
    assertThat(tests).hasSizeGreaterThan(1000);
    return tests;
  }

  private static boolean needsProtobuf(TextProto test) {
    return NAMES_MESSAGE.matcher(test.text("expr")).find()
        || test.has("container")
        || test.messages("value").stream().anyMatch(value -> value.has("object_value"))
        || test.messages("bindings").stream()
            .anyMatch(binding -> binding.message("value").message("value").has("object_value"));
  }

  private static void run(TextProto test) throws CelValidationException {
    CelEnvironment environment = Libraries.STANDARD;
    for (TextProto binding : test.messages("bindings")) {
      Object value = value(binding.message("value").message("value"));
      environment = environment.withInput(binding.text("key"), "dyn", host -> value);
    }
    String expression = test.text("expr");
    CompileResult compiled = environment.compile(expression);
    boolean expectsError = test.has("eval_error") || test.has("any_eval_errors");
    if (!compiled.problems().isEmpty() && test.text("disable_check").equals("true")) {
      CelAbstractSyntaxTree parsed = ParsedExpression.parse(expression).tree();
      Planner planner = new Planner(environment, parsed, Set.of());
      PlanNode root = planner.plan(parsed.getExpr());
      compiled =
          new CompileResult(new Program(expression, root, SimpleType.DYN, planner.localCount(), 0));
    }
    if (expectsError && !compiled.problems().isEmpty()) {
      return;
    }
    assertThat(compiled.problems()).as(expression).isEmpty();
    Object actual;
    try {
      actual =
          describe(
              compiled
                  .orElseThrow()
                  .evaluate(Evaluations.activation(Json.object(), Limits.defaults())));
    } catch (CelException e) {
      assertThat(expectsError).as("%s failed: %s", expression, e.getMessage()).isTrue();
      return;
    }
    assertThat(actual)
        .as(expression)
        .isEqualTo(expectsError ? "an error" : describe(expected(test)));
  }

  private static Object expected(TextProto test) {
    TextProto holder = test.has("typed_result") ? test.message("typed_result") : test;
    String field = test.has("typed_result") ? "result" : "value";
    return holder.has(field) ? value(holder.message(field)) : true;
  }

  /** Returns plain Java collections, whose equality tells 1 from 1.0. */
  static Object describe(Object value) {
    if (value instanceof ListValue list) {
      return list.stream().map(ConformanceTest::describe).toList();
    }
    if (value instanceof MapValue map) {
      return map.keys().stream()
          .collect(Collectors.toMap(key -> key, key -> describe(map.get(key))));
    }
    return value instanceof Optional<?> optional ? optional.map(ConformanceTest::describe) : value;
  }

  private static Object value(TextProto value) {
    String kind = value.kind();
    return switch (kind) {
      case "null_value" -> Values.NULL;
      case "bool_value" -> Boolean.parseBoolean(value.text(kind));
      case "int64_value" -> Long.parseLong(value.text(kind));
      case "uint64_value" -> UnsignedLong.valueOf(value.text(kind));
      case "double_value" -> GoNumbers.parseDouble(value.text(kind));
      case "string_value" -> value.text(kind);
      case "bytes_value" -> CelByteString.of(value.bytes(kind));
      case "type_value" -> new TypeValue(value.text(kind));
      case "list_value" ->
          ListValue.copyOf(
              value.message(kind).messages("values").stream().map(ConformanceTest::value).toList());
      case "map_value" ->
          MapValue.wrap(
              value.message(kind).messages("entries").stream()
                  .collect(
                      Collectors.toMap(
                          entry -> value(entry.message("key")),
                          entry -> value(entry.message("value")))));
      default -> throw new IllegalArgumentException(kind);
    };
  }
}
