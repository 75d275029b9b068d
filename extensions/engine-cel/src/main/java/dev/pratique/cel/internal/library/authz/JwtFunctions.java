package dev.pratique.cel.internal.library.authz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jose.jwk.JWKSet;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.library.kyverno.DocumentFunctions;
import dev.pratique.cel.internal.library.source.HttpFunctions;
import dev.pratique.cel.internal.library.source.SourceAccess;
import dev.pratique.cel.internal.library.source.SourceLibrary;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.text.ParseException;
import java.time.Instant;
import java.util.List;

/** {@code jwt.Decode} and {@code jwks.Fetch}. */
final class JwtFunctions {
  private static final String KEY_SET = "jwk.Set";
  private static final String TOKEN = MessageTypes.object(MessageTypes.TOKEN);

  private record KeySet(JWKSet keys) implements OpaqueValue {
    @Override
    public String typeName() {
      return KEY_SET;
    }
  }

  private JwtFunctions() {}

  static void declare(String name, Overloads overloads) {
    if (name.equals("jwks.Fetch")) {
      overloads.function("string -> " + KEY_SET, SourceLibrary.reading(JwtFunctions::fetch));
    } else {
      overloads.functions(
          List.of("string", KEY_SET), "string, # -> " + TOKEN, JwtFunctions::decode);
    }
  }

  private static KeySet fetch(Call call, SourceAccess access) {
    JsonNode reply = HttpFunctions.fetch(call, access);
    Growth.charge(reply, 0, call.budget());
    try {
      return new KeySet(JWKSet.parse(JsonText.write(reply)));
    } catch (ParseException e) {
      throw new CelException("the reply is no JSON Web Key Set: " + e.getMessage());
    }
  }

  /**
   * A token that is not signed by the key is an error; one outside its time is not {@code Valid}.
   */
  private static Message decode(Call call) {
    Instant now = call.host().now();
    String payload =
        call.get(1) instanceof KeySet set
            ? JwsSignatures.verifiedPayload(call.string(0), set.keys, call.budget())
            : JwsSignatures.verifiedPayload(call.string(0), call.string(1), call.budget());
    JsonNode written = DocumentFunctions.parseJson(payload, call.budget());
    if (!written.isObject()) {
      throw new CelException("the token's claims are no JSON object");
    }
    ObjectNode claims = Json.shallowCopy(written);
    if (claims.path("aud").isTextual()) {
      claims.set("aud", Json.array().add(claims.get("aud")));
    }
    double seconds = now.toEpochMilli() / 1000.0;
    boolean valid =
        seconds < time(claims, "exp", Double.POSITIVE_INFINITY)
            && seconds >= time(claims, "nbf", 0)
            && seconds >= time(claims, "iat", 0);
    return Message.empty(MessageTypes.TOKEN)
        .with("Valid", valid)
        .with("Claims", Values.withDoubles(claims, call.budget()));
  }

  private static double time(JsonNode claims, String name, double ifAbsent) {
    if (claims.has(name) && !claims.get(name).isNumber()) {
      throw new CelException("the token's `" + name + "` is no number");
    }
    return claims.path(name).asDouble(ifAbsent);
  }
}
