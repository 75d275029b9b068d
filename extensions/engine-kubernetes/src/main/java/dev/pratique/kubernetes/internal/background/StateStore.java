package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.spi.ApiResource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Keeps what has to outlive a replica, as Secrets in the controller's namespace. That needs no CRD,
 * no webhook guards it, and tenants can neither read nor forge it. Thread-safe.
 */
public final class StateStore {
  private static final ApiResource SECRETS = ApiResource.namespaced("v1", "Secret", "secrets");
  private static final String LABEL = "pratique.dev/state";
  private static final String FIELD = "state.json.gz";

  private final Resources resources;
  private final String namespace;

  public StateStore(Resources resources, String namespace) {
    this.resources = resources;
    this.namespace = namespace;
  }

  /** Returns whether a resource is part of this store. */
  public boolean holds(JsonNode resource) {
    return Trees.metadata(resource, "namespace").equals(namespace)
        && !Trees.label(resource, LABEL).isEmpty();
  }

  public Optional<JsonNode> get(String type, String name) {
    return resources.find(ref(type, name)).map(StateStore::content);
  }

  /** Visits the contents of a type. One that is damaged is logged, and holds up no other. */
  public void forEach(String type, Consumer<JsonNode> each) {
    forEachSecret(type, Attempts.isolated(secret -> each.accept(content(secret))));
  }

  public void forEachSecret(String type, Consumer<JsonNode> each) {
    resources.forEach(SECRETS, namespace, LABEL + "=" + type, each);
  }

  public void put(String type, String name, JsonNode content) {
    JsonNode secret = secret(type, name, content);
    try {
      resources.replace(secret);
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
      resources.create(secret);
    }
  }

  public void remove(String type, String name) {
    resources.delete(ref(type, name));
  }

  public Informer.Selection all(String type) {
    return new Informer.Selection(SECRETS, namespace, "", LABEL + "=" + type);
  }

  public JsonNode secret(String type, String name, JsonNode content) {
    ObjectNode secret =
        Trees.object().put("apiVersion", "v1").put("kind", "Secret").put("type", LABEL);
    secret
        .putObject("metadata")
        .put("namespace", namespace)
        .put("name", ref(type, name).name())
        .putObject("labels")
        .put(LABEL, type);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(Trees.bytes(content));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    secret.putObject("data").put(FIELD, Base64.getEncoder().encodeToString(packed.toByteArray()));
    return secret;
  }

  /** A Secret holds 1 MiB, which takes a third more in Base64. */
  public static boolean fits(JsonNode secret) {
    return size(secret) <= (1 << 20) / 3 * 4;
  }

  public static int size(JsonNode secret) {
    return secret.path("data").path(FIELD).asText().length();
  }

  public static JsonNode content(JsonNode secret) {
    byte[] packed = Base64.getDecoder().decode(secret.path("data").path(FIELD).asText());
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      return Trees.parse(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(Ref.of(secret) + " is damaged; delete it", e);
    }
  }

  private Ref ref(String type, String name) {
    return new Ref("v1", "Secret", namespace, "pratique-" + type + "-" + name);
  }
}
