package dev.pratique.internal.classic.variable;

import com.google.common.base.CharMatcher;
import dev.pratique.internal.classic.jmespath.Values;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a value stands in the document that is being substituted. Error messages, references and
 * {@code {{@}}} go by it.
 */
record Place(@Nullable Place parent, String key) {
  static final Place TOP = new Place(null, "");

  static Place of(Field value, Field document) {
    int length = document.pointer().length();
    return value.pointer().length() <= length
        ? TOP
        : of(value.parent(), document).child(value.key());
  }

  Place child(String name) {
    return new Place(this, name);
  }

  List<String> keys() {
    List<String> keys = parent == null ? new ArrayList<>() : parent.keys();
    if (parent != null) {
      keys.add(key);
    }
    return keys;
  }

  /** Returns the path as messages give it. */
  String path() {
    return parent == null ? "" : parent.path() + "/" + key.replace("/", "\\/");
  }

  /**
   * Returns the expression for the same place below a resource, which leaves out the two keys that
   * lead from a rule or a {@code foreach} to its patch.
   */
  String below(String resource) {
    List<String> keys = keys();
    StringBuilder expression = new StringBuilder(resource);
    for (int i = keys.indexOf("foreach") + 3; i < keys.size(); i++) {
      String name = keys.get(i);
      if (!name.isEmpty() && CharMatcher.inRange('0', '9').matchesAllOf(name)) {
        expression.append('[').append(name).append(']');
      } else if (Splices.isName(name)) {
        expression.append('.').append(name);
      } else {
        expression.append(".\"").append(Values.escaped(name)).append('"');
      }
    }
    return expression.toString();
  }
}
