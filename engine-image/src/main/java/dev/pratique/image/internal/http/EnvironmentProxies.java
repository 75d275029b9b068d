package dev.pratique.image.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The proxies in {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. Immutable. */
public final class EnvironmentProxies extends ProxySelector {
  private final Map<String, URI> byScheme = new HashMap<>();
  private final List<String> exceptions;

  /** Throws {@link IllegalArgumentException} if a variable holds no HTTP proxy. */
  public EnvironmentProxies(Map<String, String> environment) {
    for (String scheme : List.of("http", "https")) {
      String name = scheme.toUpperCase(Locale.ROOT) + "_PROXY";
      String value = variable(environment, name);
      if (!value.isEmpty()) {
        byScheme.put(scheme, parse(name, value.contains("://") ? value : "http://" + value));
      }
    }
    exceptions =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(variable(environment, "NO_PROXY").toLowerCase(Locale.ROOT));
  }

  public boolean isEmpty() {
    return byScheme.isEmpty();
  }

  @Override
  public List<Proxy> select(URI uri) {
    return List.of(
        proxy(uri)
            .map(
                proxy ->
                    new Proxy(
                        Proxy.Type.HTTP,
                        InetSocketAddress.createUnresolved(
                            proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort())))
            .orElse(Proxy.NO_PROXY));
  }

  @Override
  public void connectFailed(URI uri, SocketAddress proxy, IOException failure) {}

  /** Returns the {@code Proxy-Authorization} for a request, if its proxy has a login. */
  Optional<String> authorization(URI uri) {
    return proxy(uri)
        .map(URI::getUserInfo)
        .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
  }

  private Optional<URI> proxy(URI uri) {
    return Addresses.isLoopback(uri)
            || exceptions.stream().anyMatch(exception -> covers(exception, uri))
        ? Optional.empty()
        : Optional.ofNullable(byScheme.get(uri.getScheme().toLowerCase(Locale.ROOT)));
  }

  private static boolean covers(String exception, URI uri) {
    String host = uri.getHost().toLowerCase(Locale.ROOT);
    if (exception.contains("/")) {
      return InetAddresses.isUriInetAddress(host)
          && contains(exception, InetAddresses.forUriString(host));
    }
    String domain = CharMatcher.anyOf("*.").trimLeadingFrom(exception);
    return exception.equals("*")
        || host.equals("[" + exception + "]")
        || Stream.of(host, host + ":" + Addresses.port(uri))
            .anyMatch(name -> name.equals(domain) || name.endsWith("." + domain));
  }

  private static boolean contains(String range, InetAddress address) {
    String[] parts = range.split("/", 2);
    Integer prefix = Ints.tryParse(parts[1]);
    if (prefix == null || !InetAddresses.isInetAddress(parts[0])) {
      return false;
    }
    byte[] network = InetAddresses.forString(parts[0]).getAddress();
    return network.length == address.getAddress().length
        && new BigInteger(1, network).xor(new BigInteger(1, address.getAddress())).bitLength()
            <= 8 * network.length - prefix;
  }

  private static String variable(Map<String, String> environment, String name) {
    return environment
        .getOrDefault(name, environment.getOrDefault(name.toLowerCase(Locale.ROOT), ""))
        .strip();
  }

  private static URI parse(String name, String value) {
    try {
      URI proxy = new URI(value);
      if (proxy.getHost() != null && "http".equalsIgnoreCase(proxy.getScheme())) {
        return proxy;
      }
    } catch (URISyntaxException e) {
      // Its message would quote the password.
    }
    throw new IllegalArgumentException(name + " has to be http://[USER:PASSWORD@]HOST:PORT");
  }
}
