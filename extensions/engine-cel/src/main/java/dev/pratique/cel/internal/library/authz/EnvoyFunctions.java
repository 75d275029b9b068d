package dev.pratique.cel.internal.library.authz;

import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import java.util.List;

/** The builders of Envoy's {@code CheckResponse}. Each returns a changed copy. */
final class EnvoyFunctions {
  private static final String OK = MessageTypes.object(MessageTypes.ENVOY_OK);
  private static final String DENIED = MessageTypes.object(MessageTypes.ENVOY_DENIED);
  private static final String RESPONSE = MessageTypes.object(MessageTypes.ENVOY_RESPONSE);
  private static final String HEADER = MessageTypes.object(MessageTypes.HEADER_OPTION);
  private static final String PARAMETER = MessageTypes.object(MessageTypes.QUERY_PARAMETER);
  private static final String PAIR = "string, string";

  private static final long RPC_OK = 0;
  private static final long RPC_PERMISSION_DENIED = 7;

  private EnvoyFunctions() {}

  static void declare(String name, Overloads overloads) {
    switch (name) {
      case "envoy.Allowed" ->
          overloads.function("-> " + OK, call -> Message.empty(MessageTypes.ENVOY_OK));
      case "envoy.Denied" ->
          overloads.function("int -> " + DENIED, call -> denied(call.integer(0)));
      case "envoy.Header" -> overloads.function(PAIR + " -> " + HEADER, call -> header(call, 0));
      case "envoy.QueryParam" ->
          overloads.function(PAIR + " -> " + PARAMETER, call -> parameter(call, 0));
      case "KeepEmptyValue" ->
          overloads.methods(
              List.of(HEADER, HEADER + ", bool"),
              "# -> " + HEADER,
              call ->
                  receiver(call).with("keep_empty_value", call.count() == 1 ? true : call.get(1)));
      case "WithHeader" -> {
        addsHeader(overloads, OK, "headers");
        addsHeader(overloads, DENIED, "headers");
      }
      case "WithResponseHeader" -> addsHeader(overloads, OK, "response_headers_to_add");
      case "WithoutHeader" -> addsName(overloads, "headers_to_remove");
      case "WithQueryParam" ->
          overloads.methods(
              List.of(PARAMETER, PAIR),
              OK + ", # -> " + OK,
              call ->
                  append(
                      call,
                      "query_parameters_to_set",
                      call.count() == 2 ? call.get(1) : parameter(call, 1)));
      case "WithoutQueryParam" -> addsName(overloads, "query_parameters_to_remove");
      case "WithBody" ->
          overloads.method(
              DENIED + ", string -> " + DENIED, call -> receiver(call).with("body", call.get(1)));
      case "Response" -> {
        overloads.method(
            OK + " -> " + RESPONSE, call -> response(RPC_OK).with("ok_response", call.get(0)));
        overloads.method(
            DENIED + " -> " + RESPONSE,
            call -> response(RPC_PERMISSION_DENIED).with("denied_response", call.get(0)));
      }
      case "WithMessage" ->
          overloads.method(RESPONSE + ", string -> " + RESPONSE, EnvoyFunctions::withMessage);
      case "WithMetadata" ->
          overloads.method(
              RESPONSE + ", map<string, dyn> -> " + RESPONSE,
              call -> receiver(call).with("dynamic_metadata", call.get(1)));
      default -> {}
    }
  }

  private static void addsHeader(Overloads overloads, String type, String field) {
    overloads.methods(
        List.of(HEADER, PAIR),
        type + ", # -> " + type,
        call -> append(call, field, call.count() == 2 ? call.get(1) : header(call, 1)));
  }

  private static void addsName(Overloads overloads, String field) {
    overloads.method(OK + ", string -> " + OK, call -> append(call, field, call.get(1)));
  }

  private static Message receiver(Call call) {
    call.budget().grow(256);
    return Message.of(call.map(0));
  }

  private static Message append(Call call, String field, Object element) {
    Message message = receiver(call);
    ListValue added = ListValue.copyOf(List.of(element));
    return message.with(field, message.get(field, ListValue.class).concat(added, call.budget()));
  }

  private static Message denied(long status) {
    if (status < 100 || status > 599) {
      throw new CelException(status + " is no HTTP status code");
    }
    return Message.empty(MessageTypes.ENVOY_DENIED)
        .with("status", Message.empty(MessageTypes.HTTP_STATUS).with("code", status));
  }

  private static Message header(Call call, int first) {
    return Message.empty(MessageTypes.HEADER_OPTION)
        .with("header", pair(MessageTypes.HEADER, call, first));
  }

  private static Message parameter(Call call, int first) {
    return pair(MessageTypes.QUERY_PARAMETER, call, first);
  }

  private static Message pair(String type, Call call, int first) {
    call.budget().grow(256);
    return Message.empty(type).with("key", call.get(first)).with("value", call.get(first + 1));
  }

  private static Message response(long code) {
    return Message.empty(MessageTypes.ENVOY_RESPONSE)
        .with("status", Message.empty(MessageTypes.RPC_STATUS).with("code", code));
  }

  private static Message withMessage(Call call) {
    Message response = receiver(call);
    return response.with(
        "status", Message.of(response.get("status", MapValue.class)).with("message", call.get(1)));
  }
}
