package dev.pratique.convert.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes the files of a conversion. */
public final class Output {
  public static final String CLASSIC_EXCEPTIONS = "_classic.exceptions.yaml";

  private static final int LONGEST_STEM = 200;
  private static final Set<String> ON_ONE_LINE =
      Set.of(
          "apiGroups",
          "apiVersions",
          "operations",
          "resources",
          "validationActions",
          "controllers");
  private static final Set<String> AS_BLOCKS =
      Set.of("expression", "messageExpression", "valueExpression");

  private Output() {}

  public static String yaml(JsonNode document) {
    boolean isNew = Json.text(document, "apiVersion").startsWith("policies.kyverno.io/");
    return isNew ? YamlText.write(document, ON_ONE_LINE, AS_BLOCKS) : YamlText.write(document);
  }

  public static String yaml(List<JsonNode> documents) {
    return documents.stream().map(Output::yaml).collect(Collectors.joining("---\n"));
  }

  /** Returns a name that is safe as part of a path. It has no dot, which sets endings apart. */
  public static String safe(String name) {
    String safe = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9-]|^$", "_");
    return safe.substring(0, Math.min(safe.length(), LONGEST_STEM));
  }

  /** Returns a name that is not among those taken, and adds it to them. */
  public static String unique(String wanted, Set<String> taken) {
    String name = wanted;
    for (int i = 2; !taken.add(name); i++) {
      name = wanted + "-" + i;
    }
    return name;
  }
}
