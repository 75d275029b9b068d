package dev.pratique.kubernetes.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Deadline;
import dev.pratique.spi.ApiResource;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Reads and writes resources of any kind. Failures are {@link ApiException}s. Thread-safe. */
public final class Resources {
  /** Marks our writes, in {@code managedFields} and in the admission requests they cause. */
  public static final String FIELD_MANAGER = "pratique";

  private static final int PAGE = 100;

  /** Many lists are read at once when a leader starts, and each holds one page. */
  private static final int LARGEST_PAGE = 2 << 20;

  private static final String AS_US = "?fieldManager=" + FIELD_MANAGER;

  private final Api api;
  private final Discovery discovery;

  public Resources(Api api, Discovery discovery) {
    this.api = api;
    this.discovery = discovery;
  }

  public Optional<JsonNode> find(Ref ref) {
    return find(ref, Api.patiently());
  }

  /** Returns a resource; nothing only if it is certain that there is none. */
  public Optional<JsonNode> find(Ref ref, Deadline deadline) {
    ApiResource kind = discovery.resolve(ref.apiVersion(), ref.kind(), deadline).orElse(null);
    if (kind == null || !isName(ref.name()) || (kind.isNamespaced() && !isName(ref.namespace()))) {
      return Optional.empty();
    }
    try {
      return Optional.of(api.get(path(kind, ref.namespace()) + "/" + escape(ref.name()), deadline));
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Returns a resource in the version named, or else in another one. Nothing is returned only if
   * the server says that this very resource is not there.
   *
   * @throws ApiException that {@linkplain ApiException#isKindUnserved says so} if no version is
   *     served
   */
  public Optional<JsonNode> findInAnyVersion(Ref ref) {
    ApiResource named = ApiResource.clusterScoped(ref.apiVersion(), ref.kind(), "");
    ApiResource kind =
        discovery
            .resolve(ref.apiVersion(), ref.kind(), Api.patiently())
            .or(() -> discovery.catalog().preferred(named.group(), ref.kind()))
            .orElseThrow(
                () ->
                    new ApiException(
                        404, "the cluster has no kind " + named, MissingNode.getInstance()));
    if (!isName(ref.name()) || (kind.isNamespaced() && !isName(ref.namespace()))) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          api.get(path(kind, ref.namespace()) + "/" + escape(ref.name()), Api.patiently()));
    } catch (ApiException e) {
      if (e.isNotFound() && !e.isKindUnserved()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public void forEach(ApiResource kind, String namespace, String labels, Consumer<JsonNode> each) {
    forEach(kind, namespace, labels, Api::patiently, each);
  }

  /** Visits the resources of a kind, holding one page at a time. */
  public void forEach(
      ApiResource kind,
      String namespace,
      String labels,
      Supplier<Deadline> deadline,
      Consumer<JsonNode> each) {
    if (!namespace.isEmpty() && !isName(namespace)) {
      return;
    }
    list(new Informer.Selection(kind, namespace, "", labels), deadline, each);
  }

  /**
   * Visits what is selected, and returns the {@code resourceVersion} from which to watch it. Pages
   * shrink while resources are large, as the Secrets of Helm releases are, and grow again after.
   */
  String list(Informer.Selection selection, Supplier<Deadline> deadline, Consumer<JsonNode> each) {
    String version = "";
    String token = "";
    int size = PAGE;
    while (true) {
      Api.Reply page;
      try {
        page =
            page(
                query(selection) + "&limit=" + size,
                token,
                size == 1 ? Long.MAX_VALUE : LARGEST_PAGE,
                deadline.get());
      } catch (ApiException e) {
        if (size == 1 || !e.isReplyTooLarge()) {
          throw e;
        }
        size = Math.max(1, size / 4);
        continue;
      }
      JsonNode metadata = page.forEachItem(item -> each.accept(withKind(item, selection.kind())));
      version = version.isEmpty() ? metadata.path("resourceVersion").asText("") : version;
      token = metadata.path("continue").asText("");
      if (token.isEmpty()) {
        return version;
      }
      if (page.body().length < LARGEST_PAGE / 4) {
        size = Math.min(PAGE, 2 * size);
      }
    }
  }

  /** The items of Kubernetes' own kinds come without these two fields. */
  static ObjectNode withKind(ObjectNode item, ApiResource kind) {
    return item.put("apiVersion", kind.apiVersion()).put("kind", kind.kind());
  }

  /** Returns the path and query that list or watch a selection. */
  static String query(Informer.Selection selection) {
    return path(selection.kind(), selection.namespace())
        + "?labelSelector="
        + escape(selection.labels())
        + (selection.name().isEmpty()
            ? ""
            : "&fieldSelector=" + escape("metadata.name=" + selection.name()));
  }

  private Api.Reply page(String first, String token, long largest, Deadline deadline) {
    try {
      return api.page(
          token.isEmpty() ? first : first + "&continue=" + escape(token), largest, deadline);
    } catch (ApiException e) {
      if (e.continueToken().isEmpty()) {
        throw e;
      }
      return api.page(first + "&continue=" + escape(e.continueToken()), largest, deadline);
    }
  }

  public JsonNode create(JsonNode resource) {
    return api.send("POST", collection(Ref.of(resource)) + AS_US, resource, Api.patiently());
  }

  /** Replaces a resource, or conflicts if its {@code resourceVersion} is not the stored one. */
  public JsonNode replace(JsonNode resource) {
    return replace(Ref.of(resource), "", resource);
  }

  public JsonNode replace(Ref ref, String subresource, JsonNode content) {
    return api.send("PUT", path(ref, subresource) + AS_US, content, Api.patiently());
  }

  /** Applies a JSON Merge Patch to a resource, if it is still there. */
  public void merge(Ref ref, String subresource, JsonNode patch) {
    String type = "application/merge-patch+json";
    unlessGone(
        ref, () -> api.send("PATCH", path(ref, subresource) + AS_US, type, patch, Api.patiently()));
  }

  /** Applies a resource on the server's side, taking over the fields that it states. */
  public JsonNode apply(JsonNode resource) {
    String path = path(Ref.of(resource), "") + AS_US + "&force=true";
    return api.send("PATCH", path, "application/apply-patch+yaml", resource, Api.patiently());
  }

  /** Has the server check a creation without storing it. */
  public void rehearse(JsonNode resource) {
    String path = collection(Ref.of(resource)) + AS_US + "&dryRun=All";
    api.send("POST", path, resource, Api.patiently());
  }

  public void delete(Ref ref) {
    delete(ref, Trees.object());
  }

  /**
   * Deletes a resource as it was read, or conflicts if it has changed since.
   *
   * @param propagation a {@code propagationPolicy}, or empty for the kind's default
   */
  public void deleteUnchanged(JsonNode stored, String propagation) {
    ObjectNode options = Trees.object();
    options
        .putObject("preconditions")
        .put("uid", Trees.uid(stored))
        .put("resourceVersion", Trees.metadata(stored, "resourceVersion"));
    if (!propagation.isEmpty()) {
      options.put("propagationPolicy", propagation);
    }
    delete(Ref.of(stored), options);
  }

  private void delete(Ref ref, ObjectNode options) {
    options.put("apiVersion", "v1").put("kind", "DeleteOptions");
    unlessGone(ref, () -> api.delete(path(ref, ""), options, Api.patiently()));
  }

  private static void unlessGone(Ref ref, Runnable write) {
    try {
      write.run();
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        // A webhook's denial can quote the stored resource.
        throw ref.kind().equals("Secret") ? e.withoutText() : e;
      }
    }
  }

  private String path(Ref ref, String subresource) {
    if (!isName(ref.name())) {
      throw new IllegalArgumentException("not the name of a resource: " + ref);
    }
    String path = collection(ref) + "/" + escape(ref.name());
    return subresource.isEmpty() ? path : path + "/" + escape(subresource);
  }

  private String collection(Ref ref) {
    ApiResource kind =
        discovery
            .resolve(ref.apiVersion(), ref.kind(), Api.patiently())
            .orElseThrow(
                () ->
                    new ApiException(
                        "the cluster has no kind " + ref.apiVersion() + "/" + ref.kind(), null));
    if (kind.isNamespaced() && !isName(ref.namespace())) {
      throw new IllegalArgumentException(ref + " needs a namespace");
    }
    return path(kind, ref.namespace());
  }

  private static String path(ApiResource kind, String namespace) {
    String root = (kind.group().isEmpty() ? "/api/" : "/apis/") + kind.apiVersion();
    boolean confined = kind.isNamespaced() && !namespace.isEmpty();
    return root + (confined ? "/namespaces/" + escape(namespace) : "") + "/" + kind.plural();
  }

  /** Names come from policies and users, and must not lead to another path. */
  private static boolean isName(String text) {
    return !text.isEmpty() && !text.equals(".") && !text.equals("..") && !text.contains("/");
  }

  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
