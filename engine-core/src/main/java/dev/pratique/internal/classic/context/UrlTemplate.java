package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.variable.Interpolation;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.value.json.AuthoredText;
import dev.pratique.internal.value.url.CallUrl;
import java.util.ArrayList;
import java.util.List;

/** The path or URL of a call. A value that is not {@link AuthoredText} is escaped or refused. */
final class UrlTemplate {
  private final Interpolation text;
  private final boolean isService;

  UrlTemplate(Interpolation text, boolean isService) {
    this.text = text;
    this.isService = isService;
  }

  String render(Scope scope) {
    List<String> pieces = text.pieces();
    List<JsonNode> values = text.values(scope);
    List<String> authored = new ArrayList<>();
    List<String> foreign = new ArrayList<>();
    StringBuilder run = new StringBuilder(pieces.get(0));
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i).textValue();
      if (values.get(i) instanceof AuthoredText) {
        scope.environment().budget().grow(3L * value.length());
        run.append(value);
      } else {
        authored.add(run.toString());
        run.setLength(0);
        foreign.add(value);
      }
      run.append(pieces.get(i + 1));
    }
    authored.add(run.toString());
    return CallUrl.join(authored, foreign, isService, scope.environment().budget());
  }
}
