package dev.pratique.cel.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.User;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.testing.ControlPlane;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The control plane that this module's tests share, with a client that is quicker than kubectl. */
public final class ApiServer {
  static final String PODS = "/api/v1/namespaces/default/pods";

  private static final Supplier<ApiServer> SHARED = Suppliers.memoize(ApiServer::new);
  private static final String ADMISSION = "/apis/admissionregistration.k8s.io/";

  private final ControlPlane plane = ControlPlane.start();
  private final JsonNode config = Manifests.of(plane.kubeconfig()).read().get(0).tree();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).sslContext(trust()).build();
  private int barriers;

  private ApiServer() {
    plane.kubectl("create", "serviceaccount", "default");
  }

  /** Starts it on first use. It stops with the JVM. */
  public static ApiServer shared() {
    return SHARED.get();
  }

  public ControlPlane plane() {
    return plane;
  }

  private SSLContext trust() {
    try (InputStream in =
        Files.newInputStream(
            Path.of(config.at("/clusters/0/cluster/certificate-authority").asText()))) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (var certificate : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("c" + store.size(), certificate);
      }
      TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
      managers.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, managers.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the object as the API server answers, or the {@code Status} of its refusal. */
  JsonNode send(String method, String path, Object body) {
    return sendAs(User.named("admin").withGroups(List.of("system:masters")), method, path, body);
  }

  JsonNode sendAs(User user, String method, String path, Object body) {
    HttpRequest.Builder impersonating =
        HttpRequest.newBuilder(URI.create(plane.url() + path))
            .header("Impersonate-User", user.name());
    user.groups().forEach(group -> impersonating.header("Impersonate-Group", group));
    HttpRequest request =
        impersonating
            .header("Authorization", "Bearer " + config.at("/users/0/user/token").asText())
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body.toString()))
            .build();
    return JsonText.parse(
        client
            .sendAsync(request, HttpResponse.BodyHandlers.ofString())
            .orTimeout(2, TimeUnit.MINUTES)
            .join()
            .body(),
        Limits.defaults());
  }

  static Optional<String> refusal(JsonNode answer) {
    return Json.text(answer, "kind").equals("Status")
        ? Optional.of(Json.text(answer, "message"))
        : Optional.empty();
  }

  /**
   * Creates a Pod as a dry run, and leaves out of the answer what differs from one call to the
   * next.
   */
  JsonNode tryPod(JsonNode pod) {
    ObjectNode answer = (ObjectNode) send("POST", PODS + "?dryRun=All", pod);
    answer.remove("status");
    answer
        .withObject("/metadata")
        .remove(List.of("uid", "creationTimestamp", "managedFields", "generation"));
    return answer;
  }

  /** Stores an admission policy or a binding; returns why it is refused. */
  Optional<String> store(JsonNode document) {
    String kind = Json.text(document, "kind");
    return refusal(
        send("POST", collection(kind), Json.shallowCopy(document).without("apiVersion")));
  }

  private static String collection(String kind) {
    return ADMISSION
        + (kind.startsWith("Mutating") ? "v1beta1/" : "v1/")
        + kind.toLowerCase(Locale.ROOT).replaceFirst("y$", "ie")
        + "s";
  }

  static JsonNode binding(String kind, String name) {
    return Cases.document(
        "admissionregistration.k8s.io/v1",
        kind + "Binding",
        name,
        Cases.yaml(
            "{policyName: %s, %s}",
            name, kind.startsWith("Validating") ? "validationActions: [Deny]" : ""));
  }

  /**
   * Waits until all that was stored or deleted is in force, by waiting for a policy that comes
   * later.
   */
  void awaitPolicies(String kind) {
    String name = "barrier-" + barriers++;
    JsonNode spec =
        Cases.yaml(
            "{matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps], resourceNames: [%s]}]}, %s}",
            name,
            kind.startsWith("Validating")
                ? "validations: [{expression: 'false'}]"
                : "reinvocationPolicy: Never, mutations: [{patchType: JSONPatch, jsonPatch: {expression: \"[JSONPatch{op: 'remove', path: '/gone'}]\"}}]");
    assertThat(store(Cases.document("any", kind, name, spec))).isEmpty();
    assertThat(store(binding(kind, name))).isEmpty();
    JsonNode probe = Cases.yaml("{metadata: {name: %s}}", name);
    plane.await(
        "the policies",
        () ->
            refusal(send("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", probe))
                .orElse("")
                .contains("denied request"));
  }

  void deleteAll(String kind) {
    send("DELETE", collection(kind + "Binding"), "");
    send("DELETE", collection(kind), "");
  }
}
