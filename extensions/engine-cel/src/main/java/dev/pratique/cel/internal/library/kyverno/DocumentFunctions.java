package dev.pratique.cel.internal.library.kyverno;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.internal.value.x509.X509Decoder;
import java.util.function.Function;

/** Reads text into CEL values as Go's decoders do, for which every number is a double. */
public final class DocumentFunctions {
  private static final int STEPS_PER_PARSER = 50;

  private DocumentFunctions() {}

  public static Object json(Call call) {
    return Values.withDoubles(parseJson(call.string(0), call.budget()), call.budget());
  }

  /** Reads JSON. Bad text is an error value, while text past a limit ends the rule. */
  public static JsonNode parseJson(String json, Budget budget) {
    return parse(json, text -> JsonText.parse(text, budget.limits()), budget);
  }

  static Object yaml(Call call) {
    return read(call, text -> YamlText.parse(text, call.budget().limits()));
  }

  static Object x509(Call call) {
    return read(call, X509Decoder::decode);
  }

  private static Object read(Call call, Function<String, JsonNode> reader) {
    return Values.withDoubles(parse(call.string(0), reader, call.budget()), call.budget());
  }

  private static JsonNode parse(String text, Function<String, JsonNode> reader, Budget budget) {
    budget.spend(STEPS_PER_PARSER + text.length() / 4);
    budget.grow(4L * text.length());
    try {
      return Growth.chargeParsed(reader.apply(text), budget);
    } catch (EvaluationException e) {
      throw new CelException(e.getMessage());
    }
  }
}
