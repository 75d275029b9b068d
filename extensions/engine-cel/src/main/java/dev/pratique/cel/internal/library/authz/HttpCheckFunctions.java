package dev.pratique.cel.internal.library.authz;

import com.google.common.base.Ascii;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import java.util.Objects;

/** The functions of the HTTP mode, on its check request and its response. */
final class HttpCheckFunctions {
  private static final String OK = MessageTypes.object(MessageTypes.HTTP_OK);
  private static final String DENIED = MessageTypes.object(MessageTypes.HTTP_DENIED);
  private static final String RESPONSE = MessageTypes.object(MessageTypes.HTTP_RESPONSE);
  private static final String LOOKUP =
      MessageTypes.object(MessageTypes.HTTP_ATTRIBUTES) + ", string -> list<string>";

  private HttpCheckFunctions() {}

  static void declare(String name, Overloads overloads) {
    switch (name) {
      case "http.Allowed" ->
          overloads.function("-> " + OK, call -> Message.empty(MessageTypes.HTTP_OK));
      case "http.Denied" ->
          overloads.function(
              "string -> " + DENIED,
              call -> Message.empty(MessageTypes.HTTP_DENIED).with("reason", call.get(0)));
      case "Response" -> {
        Message response = Message.empty(MessageTypes.HTTP_RESPONSE);
        overloads.method(OK + " -> " + RESPONSE, call -> response.with("ok", call.get(0)));
        overloads.method(DENIED + " -> " + RESPONSE, call -> response.with("denied", call.get(0)));
      }
      case "Header" -> overloads.method(LOOKUP, HttpCheckFunctions::header);
      case "QueryParam" ->
          overloads.method(
              LOOKUP,
              call ->
                  Objects.requireNonNullElse(
                      field(call, "query").find(call.get(1)), ListValue.EMPTY));
      default -> {}
    }
  }

  private static MapValue field(Call call, String name) {
    return Message.of(call.map(0)).get(name, MapValue.class);
  }

  /** Servers differ in how they capitalise a header's name, so every spelling counts. */
  private static ListValue header(Call call) {
    MapValue headers = field(call, "header");
    call.budget().spend(headers.size());
    ListValue values = ListValue.EMPTY;
    for (Object key : headers.keys()) {
      if (key instanceof String name
          && Ascii.equalsIgnoreCase(name, call.string(1))
          && headers.get(key) instanceof ListValue found) {
        values = values.concat(found, call.budget());
      }
    }
    return values;
  }
}
