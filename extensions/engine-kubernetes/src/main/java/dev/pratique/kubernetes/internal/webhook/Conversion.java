package dev.pratique.kubernetes.internal.webhook;

import com.google.common.base.Splitter;
import dev.pratique.Rule;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * A resource that some rules name in only some of the versions that the cluster serves.
 *
 * <p>The API server converts a request only if no rule of the webhook matches it as it is. In a
 * shared webhook, any other policy could so switch the conversion off. The shared webhook therefore
 * lists every version and gets each request unconverted, and these rules get one more webhook,
 * which lists only their version and is called only for the others.
 *
 * @param kind in lower case, as a Service's path has to be
 * @param versions a hash of the versions that the rules name
 */
record Conversion(String group, String plural, String kind, String versions) {
  private static final String CORE = "core";

  static Conversion of(Rule rule, ApiResource resource) {
    String kind = resource.kind().toLowerCase(Locale.ROOT);
    return new Conversion(
        resource.group(),
        resource.plural(),
        kind,
        versionsNamed(rule, resource.group(), resource.plural(), kind));
  }

  static Conversion parse(String path) {
    List<String> parts = Splitter.on('/').splitToList(path);
    return new Conversion(
        parts.get(0).equals(CORE) ? "" : parts.get(0), parts.get(1), parts.get(2), parts.get(3));
  }

  String path() {
    return String.join("/", group.isEmpty() ? CORE : group, plural, kind, versions);
  }

  boolean isNeededBy(Rule rule) {
    return versions.equals(versionsNamed(rule, group, plural, kind));
  }

  private static String versionsNamed(Rule rule, String group, String plural, String kind) {
    Set<String> named = new TreeSet<>();
    for (Rule.Trigger trigger : rule.triggers()) {
      if (Wildcard.matches(trigger.group(), group)
          && Wildcard.matches(trigger.resource(), plural)
          && Wildcard.matches(trigger.kind().toLowerCase(Locale.ROOT), kind)) {
        named.add(trigger.group() + "/" + trigger.version());
      }
    }
    return Trees.hash(Json.array(named)).substring(0, 16);
  }
}
