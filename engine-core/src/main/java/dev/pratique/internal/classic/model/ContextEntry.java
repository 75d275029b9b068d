package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** One entry of a {@code context}: a name, and where its value comes from. */
public record ContextEntry(Field source, Field name, Origin origin) {
  private static final List<String> ORIGINS =
      List.of("configMap", "apiCall", "globalReference", "imageRegistry", "variable");

  /** Where the value of an entry comes from. */
  public sealed interface Origin {}

  /** A value from the policy or the variables before it. */
  public record Variable(Field source, Field value, Field jmesPath, Field defaultValue)
      implements Origin {}

  /** The data and metadata of a ConfigMap. */
  public record ConfigMap(Field source, Field name, Field namespace) implements Origin {}

  /** The reply to a call. The default stands for the whole entry if the call fails. */
  public record ApiCall(CallSpec call, Field jmesPath, Field defaultValue) implements Origin {}

  /** The data of a GlobalContextEntry, or one of its projections. */
  public record GlobalReference(Field source, Field name, Field jmesPath) implements Origin {}

  /** What a registry says about an image. */
  public record ImageRegistry(
      Field source, Field reference, Field jmesPath, RegistryCredentialsSpec credentials)
      implements Origin {}

  /** The origin of an entry that has none or several, which reading has reported as an error. */
  public record NoOrigin() implements Origin {}

  static List<ContextEntry> readAll(Field owner) {
    return Fields.each(
        owner.get("context"), entry -> new ContextEntry(entry, entry.get("name"), origin(entry)));
  }

  private static Origin origin(Field entry) {
    List<String> stated = ORIGINS.stream().filter(entry.json()::hasNonNull).toList();
    if (stated.size() != 1) {
      entry.error(
          stated.isEmpty() ? Code.MISSING_FIELD : Code.CONFLICTING_FIELDS,
          "context entry `"
              + entry.get("name").text()
              + "` has "
              + (stated.isEmpty() ? "no source" : "more than one source"),
          "give it exactly one of `" + String.join("`, `", ORIGINS) + "`");
      return new NoOrigin();
    }
    Field origin = entry.get(stated.get(0));
    Field jmesPath = origin.get("jmesPath");
    return switch (origin.key()) {
      case "variable" -> new Variable(origin, origin.get("value"), jmesPath, origin.get("default"));
      case "configMap" -> new ConfigMap(origin, origin.get("name"), origin.get("namespace"));
      case "apiCall" -> new ApiCall(CallSpec.read(origin), jmesPath, origin.get("default"));
      case "globalReference" -> new GlobalReference(origin, origin.get("name"), jmesPath);
      default ->
          new ImageRegistry(
              origin, origin.get("reference"), jmesPath, RegistryCredentialsSpec.read(origin));
    };
  }
}
