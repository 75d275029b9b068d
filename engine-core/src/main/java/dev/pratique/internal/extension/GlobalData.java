package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Sources;
import org.jspecify.annotations.Nullable;

/** Named data that the rules of any kind may read: a GlobalContextEntry. Thread-safe. */
public interface GlobalData extends Attachment {
  String name();

  /** Returns the data of {@code name} or of {@code name.projection}. */
  JsonNode read(String wanted, Environment environment);

  /** The name that a rule asks for may be computed, so any rule can need any entry. */
  @Override
  default boolean attachesTo(CompiledRule rule) {
    return true;
  }

  /**
   * Returns the data of {@code entry} or {@code entry.projection}: from a compiled entry if there
   * is one, else from the host's source; null if that has none. Throws as {@link Sources} does.
   */
  static @Nullable JsonNode lookUp(String name, RuleContext context) {
    context.environment().requireDataSources();
    Sources sources = context.environment().sources();
    sources.boundary().requireClusterWide("global context entry " + name);
    GlobalData best = null;
    for (GlobalData entry : context.attachments(GlobalData.class)) {
      boolean fits = name.equals(entry.name()) || name.startsWith(entry.name() + ".");
      if (fits && (best == null || entry.name().length() > best.name().length())) {
        best = entry;
      }
    }
    return best == null ? sources.globalContext(name) : best.read(name, context.environment());
  }
}
