package dev.pratique.offline.internal.file;

import dev.pratique.Manifest;
import dev.pratique.internal.document.WrittenText;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code # Source:} comment by which Helm says which template made a document. */
public final class HelmSources {
  private static final Pattern COMMENT = Pattern.compile("#?\\s*Source: (.+)");

  private HelmSources() {}

  /** Returns a name such as {@code shop/templates/web.yaml}. */
  public static Optional<String> templateOf(Manifest document) {
    return WrittenText.leadingComments(document).stream()
        .map(COMMENT::matcher)
        .filter(Matcher::matches)
        .map(found -> found.group(1).strip())
        .findFirst();
  }
}
