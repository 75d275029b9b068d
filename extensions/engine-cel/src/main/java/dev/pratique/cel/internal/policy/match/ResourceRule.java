package dev.pratique.cel.internal.policy.match;

import dev.pratique.Operation;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.KindTrigger;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** An entry of {@code resourceRules} or {@code excludeResourceRules}. Immutable. */
public record ResourceRule(
    String place,
    List<String> groups,
    List<String> versions,
    List<Path> resources,
    Set<Operation> operations,
    List<String> names,
    String scope) {
  private static final String ANY = "*";

  /** A resource in the plural, and its subresource or the empty text. Either may be a star. */
  public record Path(String plural, String subresource) {
    static Path parse(String text) {
      int slash = text.indexOf('/');
      return slash < 0
          ? new Path(text, "")
          : new Path(text.substring(0, slash), text.substring(slash + 1));
    }
  }

  /** With {@code anyOperation}, the stated operations do not count. */
  static ResourceRule compile(Field rule, boolean anyOperation) {
    Set<Operation> operations = EnumSet.noneOf(Operation.class);
    for (Field operation : rule.get("operations").elements()) {
      switch (operation.text()) {
        case ANY -> operations.addAll(EnumSet.allOf(Operation.class));
        case "CREATE", "UPDATE", "DELETE", "CONNECT" ->
            operations.add(Operation.valueOf(operation.text()));
        default ->
            operation.error(
                Code.INVALID_VALUE,
                "`" + operation.text() + "` is not an operation",
                "use `CREATE`, `UPDATE`, `DELETE`, `CONNECT` or `*`");
      }
    }
    // Kyverno's command line runs such a policy, so it must not silently match nothing.
    if (operations.isEmpty()
        && rule.parent().key().equals("resourceRules")
        && rule.root().get("apiVersion").text().startsWith("admissionregistration.k8s.io/")) {
      rule.warning(
          Code.NOT_PORTABLE,
          "the entry has no `operations`, so it covers all, but the API server refuses it",
          "add `operations`; `*` stands for all");
      operations.addAll(EnumSet.allOf(Operation.class));
    }
    for (String needed : List.of("apiGroups", "apiVersions", "resources", "operations")) {
      if (needed.equals("operations")
          ? operations.isEmpty() && !anyOperation && !rule.get(needed).hasContent()
          : !rule.get(needed).hasContent()) {
        rule.warning(
            Code.SUSPICIOUS,
            "the entry has no `" + needed + "`, so it matches nothing",
            "add `" + needed + "`; `*` stands for all");
      }
    }
    String scope = rule.get("scope").textOr(ANY);
    if (!List.of(ANY, "Cluster", "Namespaced").contains(scope)) {
      rule.get("scope")
          .error(
              Code.INVALID_VALUE,
              "`" + scope + "` is not a scope",
              "use `Cluster`, `Namespaced` or `*`");
    }
    return new ResourceRule(
        rule.parent().key() + "/" + rule.key(),
        rule.get("apiGroups").texts(),
        rule.get("apiVersions").texts(),
        rule.get("resources").texts().stream().map(Path::parse).toList(),
        anyOperation ? EnumSet.allOf(Operation.class) : operations,
        rule.get("resourceNames").texts(),
        scope);
  }

  /** Returns the same rule for one resource of version {@code v1} of another group. */
  ResourceRule forController(String group, String plural) {
    return new ResourceRule(
        place + " (autogen)",
        List.of(group),
        List.of("v1"),
        List.of(new Path(plural, "")),
        operations,
        names,
        scope);
  }

  /** Returns whether the rule covers a resource, whatever the operation. */
  public boolean covers(String group, String version, String plural, String subresource) {
    if (!lists(groups, group) || !lists(versions, version)) {
      return false;
    }
    for (int i = 0; i < resources.size(); i++) {
      Path path = resources.get(i);
      if (fits(path.plural, plural) && fits(path.subresource, subresource)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the rule's names and scope admit an object. */
  public boolean admits(String name, boolean isNamespaced) {
    return (names.isEmpty() || names.contains(name))
        && (scope.equals(ANY) || scope.equals("Namespaced") == isNamespaced);
  }

  void addTriggers(List<KindTrigger> triggers) {
    for (String group : groups) {
      for (String version : versions) {
        for (Path path : resources) {
          triggers.add(
              new KindTrigger(
                  group,
                  version,
                  ANY,
                  path.plural,
                  path.subresource,
                  Set.copyOf(operations),
                  Set.of()));
        }
      }
    }
  }

  private static boolean lists(List<String> wanted, String actual) {
    return wanted.contains(actual) || wanted.contains(ANY);
  }

  private static boolean fits(String wanted, String actual) {
    return wanted.equals(actual) || wanted.equals(ANY);
  }
}
