package dev.pratique.image;

import static java.util.Objects.requireNonNull;

import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.http.DistributionClient;
import dev.pratique.image.internal.http.Transport;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.net.ProxySelector;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads from registries over the OCI distribution protocol, with basic and bearer authentication.
 * Credentials go only to their registry and its token service, never along a redirect.
 *
 * <p>Thread-safe. The JDK's HTTP client, and its daemon threads, start with the first request.
 */
public final class HttpRegistry implements ImageRegistry {
  private final DistributionClient client;

  private HttpRegistry(DistributionClient client) {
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

  /** Configures a client. Not thread-safe. */
  public static final class Builder {
    private final List<Wildcard> plainHttp = new ArrayList<>();
    private final List<X509Certificate> authorities = new ArrayList<>();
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
      return new HttpRegistry(
          new DistributionClient(
              new Transport(List.copyOf(authorities), proxy, attempts),
              List.copyOf(plainHttp),
              plainHttpOnLoopback));
    }
  }
}
