package dev.pratique.internal.extension.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Operation;
import dev.pratique.User;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The fields of the variable {@code request}. Most rules read two of them, so none is built in
 * advance.
 */
final class RequestFields extends AbstractMap<String, JsonNode> {
  private static final List<String> NAMES =
      List.of(
          "uid",
          "kind",
          "resource",
          "subResource",
          "requestKind",
          "requestResource",
          "requestSubResource",
          "name",
          "namespace",
          "operation",
          "userInfo",
          "roles",
          "clusterRoles",
          "object",
          "oldObject",
          "dryRun",
          "options");
  private static final List<JsonNode> OPERATIONS =
      Arrays.stream(Operation.values())
          .<JsonNode>map(operation -> TextNode.valueOf(operation.name()))
          .toList();

  private final Subject subject;
  private final ResourceRequest request;

  RequestFields(Subject subject) {
    this.subject = subject;
    this.request = subject.request();
  }

  @Override
  public @Nullable JsonNode get(@Nullable Object key) {
    return key instanceof String name ? field(name) : null;
  }

  @SuppressWarnings("EnumOrdinal") // OPERATIONS is built from the same enum.
  private @Nullable JsonNode field(String name) {
    return switch (name) {
      case "object" -> request.object() == null ? NullNode.getInstance() : subject.resource();
      case "oldObject" -> requireNonNullElse(request.oldObject(), NullNode.getInstance());
      case "operation" -> OPERATIONS.get(subject.operation().ordinal());
      case "userInfo" -> request.user().map(RequestFields::userInfo).orElse(null);
      case "roles" -> roles(this::rolesHere);
      case "clusterRoles" -> roles(User::clusterRoles);
      default -> statedOrDerived(name);
    };
  }

  private @Nullable JsonNode statedOrDerived(String name) {
    JsonNode stated = request.envelope().get(name);
    // A real request is taken as it is, so a field that it lacks stays unknown.
    return stated != null || request.envelope().has("uid") ? stated : derived(name);
  }

  private @Nullable JsonNode derived(String name) {
    return switch (name) {
      case "kind", "requestKind" ->
          Json.object()
              .put("group", KindCatalog.groupOf(request.apiVersion()))
              .put("version", KindCatalog.versionOf(request.apiVersion()))
              .put("kind", request.kind());
      case "resource", "requestResource" ->
          Json.object()
              .put("group", subject.group())
              .put("version", subject.version())
              .put("resource", subject.plural());
      case "requestSubResource" -> unlessEmpty(request.subresource());
      case "name" -> unlessEmpty(request.name());
      case "namespace" ->
          TextNode.valueOf(subject.isNamespace() ? request.name() : request.namespace());
      case "dryRun" -> BooleanNode.FALSE;
      default -> null;
    };
  }

  private static JsonNode userInfo(User user) {
    ObjectNode info = Json.object();
    if (!user.name().isEmpty()) {
      info.put("username", user.name());
    }
    if (!user.uid().isEmpty()) {
      info.put("uid", user.uid());
    }
    if (!user.groups().isEmpty()) {
      info.set("groups", Json.array(user.groups()));
    }
    user.extra().forEach((key, values) -> info.withObject("/extra").set(key, Json.array(values)));
    return info;
  }

  private @Nullable JsonNode roles(Function<User, List<String>> kind) {
    List<String> roles = subject.userWithRoles().map(kind).orElse(List.of());
    return roles.isEmpty() ? null : Json.array(roles);
  }

  /**
   * Leaves out what was found in other namespaces. A condition can match it with a wildcard, which
   * any tenant could satisfy, and a namespaced policy could print it.
   */
  private List<String> rolesHere(User user) {
    List<String> stated = subject.request().user().map(User::roles).orElse(List.of());
    String here = subject.namespace() + ":";
    return user.roles().stream()
        .filter(role -> role.startsWith(here) || !role.contains(":") || stated.contains(role))
        .toList();
  }

  private static @Nullable JsonNode unlessEmpty(String text) {
    return text.isEmpty() ? null : TextNode.valueOf(text);
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return get(key) != null;
  }

  @Override
  public boolean isEmpty() {
    return false;
  }

  @Override
  public Set<Entry<String, JsonNode>> entrySet() {
    Map<String, JsonNode> all = new LinkedHashMap<>();
    for (String name : NAMES) {
      // Whoever takes the request as a whole may have no use for roles.
      boolean isUnknown =
          (name.equals("roles") || name.equals("clusterRoles")) && subject.lacksRoles();
      JsonNode value = isUnknown ? null : get(name);
      if (value != null) {
        all.put(name, value);
      }
    }
    return Collections.unmodifiableMap(all).entrySet();
  }
}
