package dev.pratique.cel.internal.policy.model;

import dev.pratique.Operation;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * An entry of {@code resourceRules} or {@code excludeResourceRules}.
 *
 * @param label how an explanation names it
 */
public record ResourceRule(
    Field source,
    String label,
    List<String> groups,
    List<String> versions,
    List<Resource> resources,
    Set<Operation> operations,
    List<String> names,
    String scope) {
  public static final String ANY = "*";

  /** Returns a rule that covers no request. */
  static ResourceRule nothing(Field source) {
    return new ResourceRule(source, "", List.of(), List.of(), List.of(), Set.of(), List.of(), ANY);
  }

  /** A resource in the plural, and its subresource or the empty text. Either may be a star. */
  public record Resource(String plural, String subresource) {
    static Resource parse(String text) {
      int slash = text.indexOf('/');
      return slash < 0
          ? new Resource(text, "")
          : new Resource(text.substring(0, slash), text.substring(slash + 1));
    }

    @Override
    public String toString() {
      return subresource.isEmpty() ? plural : plural + "/" + subresource;
    }
  }

  static List<ResourceRule> readAll(Field list, boolean anyOperation) {
    return list.elements().stream().map(rule -> read(rule, anyOperation)).toList();
  }

  private static ResourceRule read(Field rule, boolean anyOperation) {
    for (String needed : List.of("apiGroups", "apiVersions", "resources")) {
      if (!rule.get(needed).hasContent()) {
        warnOfMissing(rule, needed);
      }
    }
    Set<Operation> operations = readOperations(rule, anyOperation);
    return new ResourceRule(
        rule,
        CelText.labelOf(rule),
        rule.get("apiGroups").texts(),
        rule.get("apiVersions").texts(),
        rule.get("resources").texts().stream().map(Resource::parse).toList(),
        Collections.unmodifiableSet(anyOperation ? EnumSet.allOf(Operation.class) : operations),
        rule.get("resourceNames").texts(),
        Choices.read(rule.get("scope"), "a scope", ANY, "Cluster", "Namespaced"));
  }

  private static Set<Operation> readOperations(Field rule, boolean mayBeMissing) {
    Set<Operation> operations = EnumSet.noneOf(Operation.class);
    for (Field operation : rule.get("operations").elements()) {
      String word =
          Choices.read(operation, "an operation", "CREATE", "UPDATE", "DELETE", "CONNECT", ANY);
      operations.addAll(
          word.equals(ANY) ? EnumSet.allOf(Operation.class) : Set.of(Operation.valueOf(word)));
    }
    if (!operations.isEmpty() || mayBeMissing) {
      return operations;
    }
    // Kyverno's command line runs such a policy, so it must not silently match nothing.
    if (rule.parent().key().equals("resourceRules")
        && rule.root().get("apiVersion").text().startsWith("admissionregistration.k8s.io/")) {
      rule.warning(
          Code.NOT_PORTABLE,
          "the entry has no `operations`, so it covers all, but the API server refuses it",
          "add `operations`; `*` stands for all");
      return EnumSet.allOf(Operation.class);
    }
    warnOfMissing(rule, "operations");
    return operations;
  }

  private static void warnOfMissing(Field rule, String field) {
    rule.warning(
        Code.SUSPICIOUS,
        "the entry has no `" + field + "`, so it matches nothing",
        "add `" + field + "`; `*` stands for all");
  }

  /** Returns whether the rule covers a resource, whatever the operation. */
  public boolean covers(String group, String version, String plural, String subresource) {
    if (!coversApi(group, version)) {
      return false;
    }
    for (int i = 0; i < resources.size(); i++) {
      Resource resource = resources.get(i);
      if (fits(resource.plural, plural) && fits(resource.subresource, subresource)) {
        return true;
      }
    }
    return false;
  }

  /** Does the same for a kind whose plural is not known, and may be any of these. */
  public boolean covers(String group, String version, List<String> plurals, String subresource) {
    for (int i = 0; i < plurals.size(); i++) {
      if (covers(group, version, plurals.get(i), subresource)) {
        return true;
      }
    }
    return false;
  }

  public boolean coversApi(String group, String version) {
    return lists(groups, group) && lists(versions, version);
  }

  /** Returns whether the rule has neither names nor a scope. */
  public boolean admitsEveryObject() {
    return names.isEmpty() && scope.equals(ANY);
  }

  /** Returns whether the rule's names and scope admit an object. */
  public boolean admits(String name, boolean isNamespaced) {
    return (names.isEmpty() || names.contains(name))
        && (scope.equals(ANY) || scope.equals("Namespaced") == isNamespaced);
  }

  private static boolean lists(List<String> wanted, String actual) {
    return wanted.contains(actual) || wanted.contains(ANY);
  }

  private static boolean fits(String wanted, String actual) {
    return wanted.equals(actual) || wanted.equals(ANY);
  }
}
