package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.SerializedText;
import dev.pratique.internal.value.text.Substring;
import io.burt.jmespath.function.AbsFunction;
import io.burt.jmespath.function.AvgFunction;
import io.burt.jmespath.function.CeilFunction;
import io.burt.jmespath.function.FloorFunction;
import io.burt.jmespath.function.KeysFunction;
import io.burt.jmespath.function.MaxFunction;
import io.burt.jmespath.function.MergeFunction;
import io.burt.jmespath.function.MinFunction;
import io.burt.jmespath.function.NotNullFunction;
import io.burt.jmespath.function.SortFunction;
import io.burt.jmespath.function.ToArrayFunction;
import io.burt.jmespath.function.TypeFunction;
import io.burt.jmespath.function.ValuesFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions of the JMESPath specification: jmespath-java's, where Kyverno agrees with it. */
final class StandardFunctions {
  private StandardFunctions() {}

  static @Nullable Definition find(String name) {
    return switch (name) {
      case "abs" -> Definition.of("number", new AbsFunction());
      case "avg" -> Definition.of("numbers", new AvgFunction());
      case "ceil" -> Definition.of("number", new CeilFunction());
      case "floor" -> Definition.of("number", new FloorFunction());
      case "keys" -> Definition.of("object", new KeysFunction());
      case "map" -> Definition.of(name, "expression, array", KeyFunctions::map);
      case "max" -> Definition.of("numbers|strings", new MaxFunction());
      case "max_by" -> Definition.of(name, "array, expression", KeyFunctions::maxBy);
      case "merge" -> Definition.of("object...", new MergeFunction());
      case "min" -> Definition.of("numbers|strings", new MinFunction());
      case "min_by" -> Definition.of(name, "array, expression", KeyFunctions::minBy);
      case "not_null" -> Definition.of("any...", new NotNullFunction());
      case "sort" -> Definition.of("strings|numbers", new SortFunction());
      case "sort_by" -> Definition.of(name, "array, expression", KeyFunctions::sortBy);
      case "to_array" -> Definition.of("any", new ToArrayFunction());
      case "type" -> Definition.of("any", new TypeFunction());
      case "values" -> Definition.of("object", new ValuesFunction());
      case "contains" -> Definition.of(name, "array|string, any", StandardFunctions::contains);
      case "ends_with" ->
          Definition.of(
              name, "string, string", in -> BooleanNode.valueOf(in.text(0).endsWith(in.text(1))));
      case "starts_with" ->
          Definition.of(
              name, "string, string", in -> BooleanNode.valueOf(in.text(0).startsWith(in.text(1))));
      case "join" -> Definition.of(name, "string, strings", StandardFunctions::join);
      case "length" -> Definition.of(name, "string|array|object", StandardFunctions::length);
      case "reverse" -> Definition.of(name, "array|string", StandardFunctions::reverse);
      case "to_number" -> Definition.of(name, "any", StandardFunctions::toNumber);
      case "to_string" -> Definition.of(name, "any", StandardFunctions::toText);
      default -> null;
    };
  }

  private static JsonNode contains(Arguments in) {
    JsonNode wanted = in.get(1);
    if (in.get(0).isTextual()) {
      if (!wanted.isTextual()) {
        return BooleanNode.FALSE;
      }

      return BooleanNode.valueOf(new Substring(wanted.textValue()).indexIn(in.text(0), 0) >= 0);
    }
    for (JsonNode element : in.get(0)) {
      if (Values.equal(element, wanted, in.budget())) {
        return BooleanNode.TRUE;
      }
    }
    return BooleanNode.FALSE;
  }

  private static JsonNode join(Arguments in) {
    List<String> texts = Json.texts(in.get(1));
    for (String text : texts) {
      in.budget().grow((long) text.length() + in.text(0).length());
    }
    return TextNode.valueOf(String.join(in.text(0), texts));
  }

  private static JsonNode length(Arguments in) {
    JsonNode value = in.get(0);
    return IntNode.valueOf(
        value.isTextual() ? in.text(0).codePointCount(0, in.text(0).length()) : value.size());
  }

  private static JsonNode reverse(Arguments in) {
    JsonNode value = in.get(0);
    if (value.isTextual()) {
      return in.result(new StringBuilder(value.textValue()).reverse().toString());
    }
    in.budget().grow(8L * value.size());
    ArrayNode reversed = Json.array();
    for (int i = value.size() - 1; i >= 0; i--) {
      reversed.add(value.get(i));
    }
    return reversed;
  }

  private static JsonNode toNumber(Arguments in) {
    JsonNode value = in.get(0);
    if (value.isNumber()) {
      return value;
    }
    Double number = value.isTextual() ? GoNumbers.parseDouble(value.textValue()) : null;
    return number == null ? NullNode.getInstance() : Numbers.node(number);
  }

  private static JsonNode toText(Arguments in) {
    JsonNode value = in.get(0);
    if (value.isContainerNode()) {
      return new SerializedText(Values.json(value, in.budget()));
    }
    return value.isTextual() ? value : TextNode.valueOf(Values.json(value, in.budget()));
  }
}
