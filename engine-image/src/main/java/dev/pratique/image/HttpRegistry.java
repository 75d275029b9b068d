package dev.pratique.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.http.AddressGuard;
import dev.pratique.image.internal.http.DistributionClient;
import dev.pratique.image.internal.http.EnvironmentProxies;
import dev.pratique.image.internal.http.Transport;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.image.spi.WebClient;
import dev.pratique.internal.value.http.AddressZone;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads from registries over the OCI distribution protocol, with basic and bearer authentication.
 * Credentials go only to their registry and its token service, never along a redirect. No server
 * can send it further into the host's own network than that server lies itself, and link-local
 * addresses are out of reach.
 *
 * <p>Thread-safe. The JDK's HTTP client, and its daemon threads, start with the first request.
 */
public final class HttpRegistry implements ImageRegistry, WebClient {
  private final DistributionClient client;
  private final Transport transport;

  private HttpRegistry(DistributionClient client, Transport transport) {
    this.transport = transport;
    this.client = client;
  }

  /** Returns a client with the JVM's trusted certificates and proxy, which insists on HTTPS. */
  public static HttpRegistry create() {
    return builder().build();
  }

  /** Returns a builder with the defaults of {@link #create}. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public RegistryReply fetch(RegistryRequest request) {
    return client.fetch(request);
  }

  @Override
  public RegistryReply resolve(RegistryRequest request) {
    return client.resolve(request);
  }

  @Override
  public Lookup<byte[]> get(URI address, int maxBytes, Deadline deadline) {
    return transport.download(address, maxBytes, false, deadline);
  }

  @Override
  public Lookup<byte[]> getPublic(URI address, int maxBytes, Deadline deadline) {
    return transport.download(address, maxBytes, true, deadline);
  }

  /** Configures a client. Not thread-safe. */
  public static final class Builder {
    private final List<Wildcard> plainHttp = new ArrayList<>();
    private final List<X509Certificate> authorities = new ArrayList<>();
    private final List<Wildcard> allowedAddresses = new ArrayList<>();
    private AddressZone deepest = AddressZone.LOOPBACK;
    private Function<String, List<InetAddress>> resolver = AddressGuard::resolve;
    private boolean plainHttpOnLoopback;
    private @Nullable ProxySelector proxy;
    private int attempts = 3;

    private Builder() {}

    /**
     * Lets a registry be reached over plain HTTP if it does not speak TLS. Calls add up.
     *
     * @param registry its host and port as images name it, with {@code *} for any text
     */
    public Builder allowPlainHttp(String registry) {
      plainHttp.add(Wildcard.of(registry));
      return this;
    }

    /** Allows plain HTTP for {@code localhost} and loopback addresses, as Kyverno does. */
    public Builder allowPlainHttpOnLoopback() {
      plainHttpOnLoopback = true;
      return this;
    }

    /** Keeps loopback addresses out of reach, as a server should whose callers name the images. */
    public Builder refuseLoopback() {
      deepest = AddressZone.PRIVATE;
      return this;
    }

    /**
     * Lets a host be reached wherever it lies: on loopback, or on a private network when a public
     * registry redirects there. Calls add up.
     *
     * @param host its name, and its port if addresses give one, with {@code *} for any text
     */
    public Builder allowAddress(String host) {
      allowedAddresses.add(Wildcard.of(host.toLowerCase(Locale.ROOT)));
      return this;
    }

    /** Replaces the lookup by which addresses are judged; connections still use the JVM's. */
    Builder resolver(Function<String, List<InetAddress>> lookup) {
      resolver = lookup;
      return this;
    }

    /**
     * Takes the proxies from {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, if these
     * variables name any.
     *
     * @param environment such as {@link System#getenv()}
     * @throws IllegalArgumentException if one is not the address of an HTTP proxy
     */
    public Builder proxyFrom(Map<String, String> environment) {
      EnvironmentProxies proxies = new EnvironmentProxies(environment);
      return proxies.isEmpty() ? this : proxy(proxies);
    }

    /**
     * Trusts certificate authorities besides the JVM's. Calls add up.
     *
     * @throws IllegalArgumentException if the text holds no PEM certificate, or a malformed one
     */
    public Builder trust(String pem) {
      try {
        authorities.addAll(Pem.certificates(pem));
        return this;
      } catch (ImageException e) {
        throw new IllegalArgumentException(e.getMessage(), e);
      }
    }

    /**
     * Is like {@link #trust(String)}, for a file that is read now.
     *
     * @throws IllegalArgumentException if it is unreadable, or holds no PEM certificate
     */
    public Builder trust(Path file) {
      try {
        return trust(new String(Files.readAllBytes(file), UTF_8));
      } catch (NoSuchFileException e) {
        throw new IllegalArgumentException(file + ": no such file", e);
      } catch (IOException | IllegalArgumentException e) {
        throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
      }
    }

    /** Replaces {@link ProxySelector#getDefault}. */
    public Builder proxy(ProxySelector selector) {
      proxy = requireNonNull(selector);
      return this;
    }

    /**
     * Sets how often a request is tried that breaks off or is answered with 408, 429, 500, 502, 503
     * or 504. The default is 3.
     *
     * @throws IllegalArgumentException if it is not between 1 and 10
     */
    public Builder attempts(int count) {
      if (count < 1 || count > 10) {
        throw new IllegalArgumentException("attempts has to be between 1 and 10");
      }
      attempts = count;
      return this;
    }

    /** Returns the client. Later changes to this builder do not affect it. */
    public HttpRegistry build() {
      Transport transport =
          new Transport(
              List.copyOf(authorities),
              proxy,
              attempts,
              new AddressGuard(deepest, List.copyOf(allowedAddresses), resolver));
      return new HttpRegistry(
          new DistributionClient(transport, List.copyOf(plainHttp), plainHttpOnLoopback),
          transport);
    }
  }
}
