package dev.pratique.cel.internal.policy.match;

import com.google.common.collect.Lists;
import dev.pratique.cel.internal.language.References;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds where an expression reads those parts of a Pod that a controller keeps in its template. */
public enum PodReferences {
  /** For validation: the spec, and the metadata but for the namespace, which a template lacks. */
  SPEC_AND_METADATA,
  /** For a mutation's conditions and ApplyConfigurations. */
  SPEC_LABELS_AND_ANNOTATIONS,
  /**
   * For a mutation's variables and JSON patches, which in Kyverno see a controller's own metadata.
   */
  SPEC;

  /** What may stand between two tokens. */
  private static final String GAP = "(?:\\s++|//.*+)*+";

  private static final Pattern POD =
      Pattern.compile("(?:request" + GAP + "\\." + GAP + ")?(?:object|oldObject)\\b");

  /** A field in any spelling: {@code .a}, {@code .?a}, {@code ['a']} or {@code [?'a']}. */
  private static final Pattern FIELD =
      Pattern.compile(
          GAP
              + "(?:\\."
              + GAP
              + "(\\??)|\\["
              + GAP
              + "(\\??)"
              + GAP
              + "['\"])"
              + GAP
              + "(\\w+)(?:['\"]"
              + GAP
              + "])?");

  /**
   * One such place.
   *
   * @param start where the name of the Pod starts, such as {@code object} or {@code request.object}
   * @param end where that name ends
   * @param isOptional whether the field after it is read as an optional one
   */
  private record Site(int start, int end, boolean isOptional) {}

  /**
   * Replaces the first letter at each place by {@code _}, which gives the names that {@link
   * Autogen} declares.
   */
  String mark(String expression) {
    StringBuilder marked = new StringBuilder(expression);
    sites(expression).forEach(site -> marked.setCharAt(site.start, '_'));
    return marked.toString();
  }

  /** Writes the path to the template out at each place, as Kyverno does. */
  public String spellOut(String expression, List<String> templatePath) {
    StringBuilder spelled = new StringBuilder(expression);
    for (Site site : templatePath.isEmpty() ? List.<Site>of() : Lists.reverse(sites(expression))) {
      String dot = site.isOptional ? ".?" : ".";
      spelled.insert(site.end, dot + String.join(dot, templatePath));
    }
    return spelled.toString();
  }

  private List<Site> sites(String expression) {
    List<Site> sites = new ArrayList<>();
    for (References.Reference use :
        expression.contains("bject")
            ? References.free(expression)
            : List.<References.Reference>of()) {
      Matcher pod = POD.matcher(expression).region(use.offset(), expression.length());
      Matcher first = pod.lookingAt() ? fieldAt(expression, pod.end()) : null;
      if (first != null && isInTemplate(first, fieldAt(expression, first.end()))) {
        sites.add(
            new Site(
                use.offset(), pod.end(), "?".equals(first.group(1)) || "?".equals(first.group(2))));
      }
    }
    return sites;
  }

  private static @Nullable Matcher fieldAt(String expression, int index) {
    Matcher field = FIELD.matcher(expression).region(index, expression.length());
    return field.lookingAt() ? field : null;
  }

  private boolean isInTemplate(Matcher first, @Nullable Matcher second) {
    if (!first.group(3).equals("metadata")) {
      return first.group(3).equals("spec");
    }
    return switch (this) {
      case SPEC_AND_METADATA -> second == null || !second.group(3).equals("namespace");
      // Kyverno leaves every other spelling on the controller, and policies rely on that.
      case SPEC_LABELS_AND_ANNOTATIONS ->
          second != null
              && "".equals(first.group(1))
              && "".equals(second.group(1))
              && Set.of("labels", "annotations").contains(second.group(3));
      case SPEC -> false;
    };
  }
}
