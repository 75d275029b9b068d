package dev.pratique.cel.internal.library.authz;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.ValueText;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.library.kyverno.DocumentFunctions;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the JSON-RPC requests of the Model Context Protocol. */
final class McpFunctions {
  private static final String REQUEST = MessageTypes.object(MessageTypes.MCP_REQUEST);
  private static final Map<String, String> ENVELOPE =
      Map.of("Method", "string", "ID", "dyn", "Params", "dyn");

  /**
   * A method of the protocol.
   *
   * @param constant is read as {@code mcp.CONSTANT}
   * @param field the field of the request that holds its parameters; empty if it has none
   */
  private record Method(String name, String constant, String field) {}

  private static final List<Method> METHODS =
      List.of(
          new Method("initialize", "InitializeMethod", "Initialize"),
          new Method("ping", "PingMethod", ""),
          new Method("resources/list", "ResourcesListMethod", "Paginated"),
          new Method("resources/templates/list", "ResourcesTemplatesListMethod", "Paginated"),
          new Method("resources/read", "ResourcesReadMethod", "ResourceRead"),
          new Method("resources/subscribe", "", "ResourceSubscribe"),
          new Method("resources/unsubscribe", "", "ResourceUnsubscribe"),
          new Method("prompts/list", "PromptsListMethod", "Paginated"),
          new Method("prompts/get", "PromptsGetMethod", "PromptGet"),
          new Method("tools/list", "ToolsListMethod", "Paginated"),
          new Method("tools/call", "ToolsCallMethod", "ToolCall"),
          new Method("logging/setLevel", "SetLogLevelMethod", "SetLogLevel"),
          new Method("sampling/createMessage", "", "CreateMessage"),
          new Method("completion/complete", "", "Complete"),
          new Method("elicitation/create", "ElicitationCreateMethod", "Elicitation"));

  private McpFunctions() {}

  static CelEnvironment addConstants(CelEnvironment environment) {
    CelEnvironment extended = environment;
    for (Method method : METHODS) {
      if (!method.constant.isEmpty()) {
        extended = extended.withConstant("mcp." + method.constant, "string", method.name);
      }
    }
    return extended;
  }

  static void declare(String name, Overloads overloads) {
    switch (name) {
      case "mcp.Parse" ->
          overloads.functions(List.of("string", "bytes"), "# -> " + REQUEST, McpFunctions::parse);
      case "GetStringArgument" -> scalar(overloads, "string");
      case "GetIntArgument" -> scalar(overloads, "int");
      case "GetFloatArgument" -> scalar(overloads, "double");
      case "GetBoolArgument" -> scalar(overloads, "bool");
      case "GetStringSliceArgument" -> list(overloads, "string");
      case "GetIntSliceArgument" -> list(overloads, "int");
      case "GetFloatSliceArgument" -> list(overloads, "double");
      case "GetBoolSliceArgument" -> list(overloads, "bool");
      default -> {}
    }
  }

  private static Message parse(Call call) {
    JsonNode json = DocumentFunctions.parseJson(ValueText.of(call.get(0)), call.budget());
    MessageReader reader = new MessageReader(true, call.budget());
    Message envelope = reader.read("JSON-RPC", ENVELOPE, json, "request");
    Object name = Objects.requireNonNullElse(envelope.find("Method"), "");
    Message request =
        Message.empty(MessageTypes.MCP_REQUEST)
            .with("Method", name)
            .with("ID", Objects.requireNonNullElse(envelope.find("ID"), Values.NULL));
    for (Method method : METHODS) {
      if (method.name.equals(name) && !method.field.isEmpty()) {
        String type = request.get(method.field, Message.class).typeName();
        Object given = envelope.find("Params");
        JsonNode parameters = given == null ? Json.object() : Values.toJson(given, call.budget());
        return request.with(method.field, reader.read(type, parameters, "params"));
      }
    }
    return request;
  }

  private static void scalar(Overloads overloads, String type) {
    overloads.method(
        REQUEST + ", string, " + type + " -> " + type,
        call ->
            Objects.requireNonNullElse(convert(argument(call), type, call.budget()), call.get(2)));
  }

  /** Elements that are not of the type are left out, as Kyverno leaves them out. */
  private static void list(Overloads overloads, String type) {
    overloads.method(
        REQUEST + ", string, list<" + type + "> -> list<" + type + ">",
        call ->
            argument(call) instanceof ListValue list
                ? call.built(
                    list.stream()
                        .map(element -> convert(element, type, call.budget()))
                        .filter(Objects::nonNull)
                        .toList())
                : call.get(2));
  }

  private static Object argument(Call call) {
    Message request = Message.of(call.map(0));
    for (String field : List.of("ToolCall", "ResourceRead", "PromptGet")) {
      if (request.has(field)
          && request.get(field, MapValue.class).find("Arguments") instanceof MapValue arguments) {
        return Objects.requireNonNullElse(arguments.find(call.get(1)), Values.NULL);
      }
    }
    return Values.NULL;
  }

  private static @Nullable Object convert(Object value, String type, Budget budget) {
    budget.spend(1);
    if (value instanceof String text) {
      budget.spend(text.length() / 16);
      return switch (type) {
        case "int" -> GoNumbers.parseLong(text);
        case "double" -> GoNumbers.parseDouble(text);
        case "bool" -> ValueText.parseBool(text);
        default -> text;
      };
    }
    if (value instanceof Double number) {
      return switch (type) {
        case "int" -> Long.valueOf(number.longValue());
        case "double" -> number;
        case "bool" -> Boolean.valueOf(number != 0);
        default -> null;
      };
    }
    return value instanceof Boolean && type.equals("bool") ? value : null;
  }
}
