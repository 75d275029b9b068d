package dev.pratique.convert.internal.cel;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code variables} of one policy. Not thread-safe. */
public final class Variables {
  private static final String PREFIX = "variables.";

  private final Map<String, Cel> definitions = new LinkedHashMap<>();

  /** Returns a name for an expression; the expression itself if it reads a macro's variable. */
  public Cel named(String hint, Cel expression) {
    if (!expression.isClosed()
        || (expression.form() == Cel.Form.ATOM && expression.text().startsWith(PREFIX))) {
      return expression;
    }
    String wanted = hint.replaceAll("[^a-zA-Z0-9_]", "_");
    wanted = Literals.isFieldName(wanted) ? wanted : "the_" + wanted;
    String name = wanted;
    for (int i = 2;
        !expression.equals(definitions.computeIfAbsent(name, free -> expression));
        i++) {
      name = wanted + i;
    }
    Cel reference = Cel.name(PREFIX + name);
    return expression.mayFail() ? reference.failing() : reference;
  }

  /** Returns the variables that some expressions need, each after those that it reads. */
  public Map<String, Cel> usedBy(Collection<Cel> expressions) {
    List<Cel> readers = new ArrayList<>(expressions);
    List<String> names = new ArrayList<>(definitions.keySet());
    Collections.reverse(names);
    Map<String, Cel> used = new LinkedHashMap<>(definitions);
    for (String name : names) {
      if (readers.stream().anyMatch(reader -> reads(reader, PREFIX + name))) {
        readers.add(requireNonNull(definitions.get(name)));
      } else {
        used.remove(name);
      }
    }
    return used;
  }

  private static boolean reads(Cel expression, String name) {
    return expression.contains(
        part ->
            part.form() == Cel.Form.WRITTEN
                ? part.text().contains(name)
                : part.form() == Cel.Form.ATOM && part.text().equals(name));
  }

  /** Returns the expression with the definition of each variable in its place. */
  public Cel inlined(Cel expression) {
    return expression.form() == Cel.Form.ATOM && expression.text().startsWith(PREFIX)
        ? inlined(requireNonNull(definitions.get(expression.text().substring(PREFIX.length()))))
        : expression.with(expression.parts().stream().map(this::inlined).toList());
  }

  /**
   * Returns whether an expression can be one of {@code matchConditions}, which Kyverno hands to the
   * API server. That has neither the policy's variables, nor Kyverno's functions, nor the newest of
   * CEL's.
   */
  public static boolean suitsApiServer(Cel expression) {
    return !expression.contains(
        part ->
            switch (part.form()) {
              case ATOM, FUNCTION ->
                  part.constant() == null
                      && part.text()
                          .matches("\\w+\\..*|namespaceObject|md5|sha1|sha256|semver|isSemver");
              case METHOD -> part.text().matches("flatten|sort|reverse");
              default -> false;
            });
  }
}
