package dev.pratique.cel.internal.policy.match;

import dev.pratique.cel.internal.language.References;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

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

  /**
   * One such place.
   *
   * @param start the index of {@code object}, {@code oldObject} or {@code request}
   * @param rootLength how many names lead to the Pod: 1 for {@code object}, 2 for {@code
   *     request.object}
   */
  private record Site(int start, int rootLength) {}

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
    List<Site> sites = templatePath.isEmpty() ? new ArrayList<>() : sites(expression);
    sites.sort(Comparator.comparingInt(Site::start).reversed());
    for (Site site : sites) {
      int dot = site.start;
      for (int i = 0; i < site.rootLength; i++) {
        dot = expression.indexOf('.', dot + 1);
      }
      spelled.insert(dot, "." + String.join(".", templatePath));
    }
    return spelled.toString();
  }

  private List<Site> sites(String expression) {
    List<Site> sites = new ArrayList<>();
    for (References.Reference reference :
        expression.contains("bject")
            ? References.free(expression)
            : List.<References.Reference>of()) {
      List<String> path = reference.path();
      int rootLength = path.get(0).equals("request") ? 2 : 1;
      if (path.size() > rootLength
          && Set.of("object", "oldObject").contains(path.get(rootLength - 1))
          && isInTemplate(path.subList(rootLength, path.size()), expression, reference.offset())) {
        sites.add(new Site(reference.offset(), rootLength));
      }
    }
    return sites;
  }

  private boolean isInTemplate(List<String> fields, String expression, int start) {
    if (!fields.get(0).equals("metadata")) {
      return fields.get(0).equals("spec");
    }
    String next = fields.size() > 1 ? fields.get(1) : optionalFieldOfMetadata(expression, start);
    return switch (this) {
      case SPEC_AND_METADATA -> !next.equals("namespace");
      case SPEC_LABELS_AND_ANNOTATIONS ->
          fields.size() > 1 && (next.equals("labels") || next.equals("annotations"));
      case SPEC -> false;
    };
  }

  /**
   * Returns {@code x} of {@code metadata.?x} or {@code metadata['x']}, at which a reference's path
   * stops.
   */
  private static String optionalFieldOfMetadata(String expression, int start) {
    int end = expression.indexOf("metadata", start) + "metadata".length();
    int from = end;
    while (from < expression.length() && ".?['\"".indexOf(expression.charAt(from)) >= 0) {
      from++;
    }
    int to = from;
    while (to < expression.length() && Character.isLetter(expression.charAt(to))) {
      to++;
    }
    return expression.substring(from, to);
  }
}
