package dev.pratique.internal.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Operation;
import dev.pratique.internal.classic.image.ImageExtractor;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables that every rule starts with. */
final class RequestScope extends Scope {
  private static final String SERVICE_ACCOUNT_PREFIX = "system:serviceaccount:";

  private final Subject subject;
  private final @Nullable RequestScope imagesFrom;
  private @Nullable JsonNode images;

  RequestScope(Subject subject) {
    this(subject, null);
  }

  /** Takes {@code images} from an earlier state of the resource, if one is given. */
  RequestScope(Subject subject, @Nullable RequestScope imagesFrom) {
    super(subject.environment(), subject.operation() == Operation.DELETE);
    this.subject = subject;
    this.imagesFrom = imagesFrom;
  }

  /** Returns a scope whose {@code images} are those of its own resource. */
  RequestScope withOwnImages() {
    return imagesFrom == null ? this : new RequestScope(subject);
  }

  Subject subject() {
    return subject;
  }

  @Override
  public @Nullable JsonNode lookup(String name) {
    return switch (name) {
      case "request" -> subject.requestJson();
      case "images" -> imagesFrom == null ? images() : imagesFrom.images();
      case "serviceAccountNamespace" -> serviceAccountPart(0);
      case "serviceAccountName" -> serviceAccountPart(1);
      default -> null;
    };
  }

  @Override
  protected void addNames(Set<String> names) {
    names.addAll(List.of("request", "images", "serviceAccountName", "serviceAccountNamespace"));
  }

  private @Nullable JsonNode images() {
    if (images == null) {
      images = ImageExtractor.standard().variable(subject.resource(), environment());
    }
    return images;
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
