package dev.pratique.internal.classic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Operation;
import dev.pratique.internal.classic.image.ImageExtractor;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.environment.MemoKey;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables that every rule starts with. */
final class RequestScope extends Scope {
  private static final String SERVICE_ACCOUNT_PREFIX = "system:serviceaccount:";

  private record ImagesOf(Subject subject) implements MemoKey<Optional<JsonNode>> {}

  private final Subject subject;

  RequestScope(Subject subject) {
    super(subject.environment(), subject.operation() == Operation.DELETE);
    this.subject = subject;
  }

  @Override
  public @Nullable JsonNode lookup(String name) {
    return switch (name) {
      case "request" -> subject.requestJson();
      case "images" -> images();
      case "serviceAccountNamespace" -> serviceAccountPart(0);
      case "serviceAccountName" -> serviceAccountPart(1);
      default -> null;
    };
  }

  @Override
  public Operation plainOperation() {
    return subject.operation();
  }

  @Override
  protected void addNames(Set<String> names) {
    names.addAll(List.of("request", "images", "serviceAccountName", "serviceAccountNamespace"));
  }

  /** The mutate rules of one policy all see the images that the first one saw. */
  private @Nullable JsonNode images() {
    Subject seen = subject.beforePolicy();
    return environment()
        .memo(
            new ImagesOf(seen),
            () ->
                Optional.ofNullable(
                    ImageExtractor.standard().variable(seen.resource(), environment())))
        .orElse(null);
  }

  private @Nullable JsonNode serviceAccountPart(int index) {
    if (subject.request().user().isEmpty()) {
      return null;
    }
    String user = subject.request().user().get().name();
    String[] parts =
        user.startsWith(SERVICE_ACCOUNT_PREFIX)
            ? user.substring(SERVICE_ACCOUNT_PREFIX.length()).split(":", -1)
            : new String[0];
    return TextNode.valueOf(parts.length < 2 ? "" : parts[index]);
  }
}
