package dev.pratique.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Incubating;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.webhook.Configurations;
import dev.pratique.kubernetes.internal.webhook.Registrar;
import java.net.URI;
import java.util.Base64;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Registers the webhooks that an {@link AdmissionEndpoint} answers, as the policies need them: only
 * their resources and operations, split by failure policy, and never for an excluded namespace.
 *
 * <p>The configurations stay when the controller stops, so fail-closed policies go on holding.
 * Immutable: each {@code with} method returns a copy.
 */
public final class WebhookRegistration {
  private final String name;
  private final Function<String, ObjectNode> address;
  private final @Nullable Supplier<String> caBundle;
  private final Registrar.Settings settings;

  private WebhookRegistration(
      String name,
      Function<String, ObjectNode> address,
      @Nullable Supplier<String> caBundle,
      Registrar.Settings settings) {
    this.settings = settings;
    this.name = requireNonNull(name);
    this.address = address;
    this.caBundle = caBundle;
  }

  /**
   * Has the API server call paths below a URL.
   *
   * @throws IllegalArgumentException unless it is an {@code https} URL with no user, query or
   *     fragment
   */
  public static WebhookRegistration atUrl(URI url) {
    if (!"https".equals(url.getScheme())
        || url.getHost() == null
        || url.getUserInfo() != null
        || url.getQuery() != null
        || url.getFragment() != null) {
      throw new IllegalArgumentException(
          "a webhook needs an https URL with no user, query or fragment: " + url);
    }
    String base = url.toString().replaceFirst("/+$", "");
    return new WebhookRegistration(
        "pratique",
        path -> Trees.object().put("url", base + path),
        null,
        Registrar.Settings.DEFAULTS);
  }

  /**
   * Has the API server call a Service.
   *
   * @throws IllegalArgumentException if no Service can have that namespace, name or port
   */
  public static WebhookRegistration atService(String namespace, String service, int port) {
    ResourceNames.requireDnsLabel("namespace", namespace);
    ResourceNames.requireDnsLabel("Service", service);
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException(port + " is not a port");
    }
    return new WebhookRegistration(
        "pratique",
        path -> {
          ObjectNode config = Trees.object();
          config
              .putObject("service")
              .put("namespace", namespace)
              .put("name", service)
              .put("port", port)
              .put("path", path);
          return config;
        },
        null,
        Registrar.Settings.DEFAULTS);
  }

  /**
   * Names the configurations; the default is {@code pratique}. A second pair has this name with
   * {@code -extra} added.
   *
   * @throws IllegalArgumentException if no configuration can have that name
   */
  public WebhookRegistration withName(String name) {
    return new WebhookRegistration(
        ResourceNames.requireDnsName("configuration", name), address, caBundle, settings);
  }

  /**
   * Gives the PEM certificates that the API server is to trust; it is asked every few seconds.
   * Without them the API server uses its system's roots.
   */
  public WebhookRegistration withCaBundle(Supplier<String> pem) {
    return new WebhookRegistration(name, address, requireNonNull(pem), settings);
  }

  /**
   * Says whether a policy that asks for it is handed to the API server as a
   * ValidatingAdmissionPolicy or MutatingAdmissionPolicy, as it is by default. If not, every policy
   * keeps its webhook, and the native policies that Pratique generated earlier are deleted.
   */
  @Incubating
  public WebhookRegistration withNativePolicies(boolean on) {
    return new WebhookRegistration(
        name, address, caBundle, new Registrar.Settings(on, settings.owner(), settings.clock()));
  }

  /**
   * Makes a ClusterRole the owner of the configurations, so that Kubernetes deletes them when that
   * role is deleted. The client has to be allowed to read it.
   */
  @Incubating
  public WebhookRegistration withOwner(String clusterRole) {
    return new WebhookRegistration(
        name,
        address,
        caBundle,
        new Registrar.Settings(
            settings.nativePolicies(), requireNonNull(clusterRole), settings.clock()));
  }

  /**
   * Keeps the configurations up to date, and restores them if someone else changes them. It also
   * {@linkplain PolicyWatcher#writeStatus writes the status} of policies, each Ready only once its
   * webhook is registered. Run it on one replica.
   */
  public Running start(Cluster cluster, PolicyWatcher policies, Exclusions exclusions) {
    Registrar registrar =
        new Registrar(
            cluster.connection(),
            policies.policies(),
            new Configurations(name, this::clientConfig),
            exclusions::webhookScope,
            cluster.callerKey(exclusions.ownNamespace()),
            settings);
    Running status = policies.writeStatus(registrar);
    return () -> {
      status.close();
      registrar.close();
    };
  }

  private ObjectNode clientConfig(String path) {
    ObjectNode config = address.apply(path);
    return caBundle == null
        ? config
        : config.put(
            "caBundle", Base64.getEncoder().encodeToString(caBundle.get().getBytes(UTF_8)));
  }
}
