package dev.pratique.image.internal.host;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.spi.ResourceSource;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the Secrets that policies and resources name, inside the policy's namespace if it has one.
 */
public record ClusterSecrets(@Nullable ResourceSource resources, String hostNamespace) {
  private static final Pattern REFERENCE =
      Pattern.compile("([a-z0-9][a-z0-9-]{0,62}/)?[a-z0-9][a-z0-9.-]{0,252}");

  /** Returns {@code NAMESPACE/NAME}, or throws if the policy may not read that Secret. */
  String locate(String reference, RegistryAccess access) {
    if (!REFERENCE.matcher(reference).matches()) {
      throw unanswered(Documents.quoted(reference) + " is not the name of a Secret");
    }
    String own = access.isConfined() ? access.namespace() : hostNamespace;
    String location = reference.contains("/") ? reference : own + "/" + reference;
    if (access.isConfined() && !location.startsWith(own + "/")) {
      throw unanswered("a policy in namespace " + own + " may not read Secret " + location);
    }
    return location;
  }

  Optional<JsonNode> read(String reference, Requester requester) {
    String[] location = locate(reference, requester.access()).split("/", 2);
    String what = "reading Secret " + location[0] + "/" + location[1];
    ResourceSource source = resources;
    if (source == null) {
      throw HostCalls.missing(what, "resources");
    }
    return HostCalls.lookUp(
        what, () -> source.get("v1", "Secret", location[0], location[1], requester.deadline()));
  }
}
