package dev.pratique.cel.internal.library.kubernetes;

import com.google.common.base.Splitter;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The functions on URLs. */
final class Urls {
  private static final String PART = Url.TYPE + " -> string";

  private Urls() {}

  static void declare(String name, Overloads overloads) {
    switch (name) {
      case "url" ->
          overloads.function("string -> " + Url.TYPE, call -> parse(call.built(call.string(0))));
      case "isURL" ->
          overloads.function(
              "string -> bool",
              call -> CelException.isAvoidedBy(() -> Url.parseRequest(call.string(0))));
      case "getScheme" -> overloads.method(PART, call -> url(call).scheme());
      case "getHost" -> overloads.method(PART, call -> url(call).host());
      case "getHostname" -> overloads.method(PART, call -> call.built(url(call).hostname()));
      case "getPort" -> overloads.method(PART, call -> call.built(url(call).port()));
      case "getEscapedPath" -> overloads.method(PART, call -> call.built(url(call).escapedPath()));
      case "getQuery" ->
          overloads.method(
              Url.TYPE + " -> map<string, list<string>>",
              call -> query(call.built(url(call).query()), call.budget()));
      default -> {}
    }
  }

  private static Url url(Call call) {
    return call.get(0, Url.class);
  }

  private static Url parse(String text) {
    try {
      Url.parseRequest(text);
      return Url.parse(text);
    } catch (CelException e) {
      throw new CelException("URL parse error during conversion from string: " + e.getMessage());
    }
  }

  // As in Go, a pair that is malformed or has a semicolon is left out.
  private static MapValue query(String query, Budget budget) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    for (String pair : Splitter.on('&').omitEmptyStrings().split(query.replace('+', ' '))) {
      budget.grow(128);
      if (!pair.contains(";") && CelException.isAvoidedBy(() -> Url.unescape(pair))) {
        int equals = pair.indexOf('=');
        values
            .computeIfAbsent(
                Url.unescape(equals < 0 ? pair : pair.substring(0, equals)),
                key -> new ArrayList<>())
            .add(equals < 0 ? "" : Url.unescape(pair.substring(equals + 1)));
      }
    }
    Map<String, ListValue> lists = new LinkedHashMap<>();
    values.forEach((key, list) -> lists.put(key, ListValue.copyOf(list)));
    return MapValue.wrap(lists);
  }
}
