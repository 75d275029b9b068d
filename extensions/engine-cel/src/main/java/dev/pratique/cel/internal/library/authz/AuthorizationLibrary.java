package dev.pratique.cel.internal.library.authz;

import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.library.kyverno.DocumentFunctions;
import org.jspecify.annotations.Nullable;

/** The functions and object types of one mode. */
record AuthorizationLibrary(AuthorizationMode mode) implements Library {
  @Override
  public void declare(String name, Overloads overloads) {
    if (mode == AuthorizationMode.ENVOY) {
      EnvoyFunctions.declare(name, overloads);
    } else {
      HttpCheckFunctions.declare(name, overloads);
    }
    McpFunctions.declare(name, overloads);
    switch (name) {
      case "jwt.Decode", "jwks.Fetch" -> JwtFunctions.declare(name, overloads);
      case "json.Unmarshal" -> overloads.function("string -> dyn", DocumentFunctions::json);
      default -> {}
    }
  }

  @Override
  public boolean hasObjectType(String typeName) {
    return MessageTypes.has(typeName);
  }

  @Override
  public @Nullable String fieldType(String typeName, String field) {
    return MessageTypes.fieldsOf(typeName).get(field);
  }
}
