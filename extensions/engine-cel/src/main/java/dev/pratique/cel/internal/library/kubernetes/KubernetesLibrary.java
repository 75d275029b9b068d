package dev.pratique.cel.internal.library.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Kubernetes' libraries, apart from the functions on lists and regular expressions. */
public final class KubernetesLibrary implements Library {
  /** The type of {@code authorizer}, whose value {@link #authorizer} makes. */
  public static final String AUTHORIZER = "kubernetes.authorization.Authorizer";

  /** The type of {@code authorizer.requestResource}, whose value {@link #requestResource} makes. */
  public static final String RESOURCE_CHECK = "kubernetes.authorization.ResourceCheck";

  private static final String JSON_PATCH = "JSONPatch";

  /** Returns the authorizer of the user in the {@code userInfo} of an admission request. */
  public static Object authorizer(JsonNode userInfo) {
    return AuthorizerFunctions.of(userInfo);
  }

  /** Returns a check on the resource of an admission request, for the request's user. */
  public static Object requestResource(JsonNode request) {
    return AuthorizerFunctions.ofRequest(request);
  }

  // Each name leads straight to its library, so that the others are not even loaded.
  @Override
  public void declare(String name, Overloads overloads) {
    switch (name) {
      case "quantity",
          "isQuantity",
          "sign",
          "isInteger",
          "asInteger",
          "asApproximateFloat",
          "add",
          "sub" ->
          Quantities.declare(name, overloads);
      case "semver", "isSemver", "major", "minor", "patch" -> Versions.declare(name, overloads);
      case "isGreaterThan", "isLessThan", "compareTo" -> {
        Quantities.declare(name, overloads);
        Versions.declare(name, overloads);
      }
      case "url",
          "isURL",
          "getScheme",
          "getHost",
          "getHostname",
          "getPort",
          "getEscapedPath",
          "getQuery" ->
          Urls.declare(name, overloads);
      case "ip",
          "isIP",
          "ip.isCanonical",
          "family",
          "isUnspecified",
          "isLoopback",
          "isLinkLocalMulticast",
          "isLinkLocalUnicast",
          "isGlobalUnicast",
          "cidr",
          "isCIDR",
          "containsIP",
          "containsCIDR",
          "masked",
          "prefixLength" ->
          Networks.declare(name, overloads);
      case "path",
          "group",
          "serviceAccount",
          "resource",
          "subresource",
          "namespace",
          "name",
          "fieldSelector",
          "labelSelector",
          "check",
          "allowed",
          "reason",
          "errored",
          "error" ->
          AuthorizerFunctions.declare(name, overloads);
      case "string" ->
          overloads.functions(
              List.of("net.IP", "net.CIDR"), "# -> string", call -> call.get(0).toString());
      case "jsonpatch.escapeKey" ->
          overloads.function(
              "string -> string",
              call -> call.built(Json.pointer("", call.string(0)).substring(1)));
      default -> {
        if (name.equals("validate") || name.startsWith("format.")) {
          Formats.declare(name, overloads);
        }
      }
    }
  }

  @Override
  public boolean hasObjectType(String typeName) {
    return typeName.equals(JSON_PATCH)
        || typeName.equals("Object")
        || typeName.startsWith("Object.");
  }

  @Override
  public @Nullable String fieldType(String typeName, String field) {
    if (!typeName.equals(JSON_PATCH)) {
      return "dyn";
    }
    return switch (field) {
      case "op", "path", "from" -> "string";
      case "value" -> "dyn";
      default -> null;
    };
  }
}
