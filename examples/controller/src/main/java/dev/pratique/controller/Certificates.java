package dev.pratique.controller;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Follows the server's certificate, in files or in a Secret. A bad renewal keeps the one in use.
 */
final class Certificates {
  private static final Logger LOG = System.getLogger(Certificates.class.getName());

  /** Puts a certificate to use. */
  interface Presenter {
    void present(Identity identity) throws Exception;
  }

  private final Callable<Identity> source;
  private final CompletableFuture<Void> presented = new CompletableFuture<>();
  private volatile @Nullable Identity current;
  private String lastProblem = "";

  private Certificates(Callable<Identity> source) {
    this.source = source;
  }

  static Certificates of(Options options, KubernetesClient client) {
    Path chain = options.certificate;
    Path key = options.key;
    if (chain == null && key == null && options.authority == null) {
      return new Certificates(new SharedIdentity(client, options.namespace, options.host()));
    }
    if (chain == null || key == null) {
      throw new IllegalArgumentException("a given certificate needs both --tls-cert and --tls-key");
    }
    Path authority = options.authority == null ? chain : options.authority;
    try {
      read(chain, key, authority).sslContext();
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException("cannot use " + chain + " with " + key + ": " + e, e);
    }
    return new Certificates(() -> read(chain, key, authority));
  }

  private static Identity read(Path chain, Path key, Path authority) throws IOException {
    return new Identity(withoutKeys(chain), Files.readString(key), withoutKeys(authority));
  }

  /** One file may hold both, and the bundle goes into a configuration that others can read. */
  private static String withoutKeys(Path pem) throws IOException {
    return Files.readString(pem)
        .replaceAll("(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?PRIVATE KEY-----", "");
  }

  Identity current() {
    return requireNonNull(current);
  }

  /** Presents the certificate now and whenever it changes. Waits until there is one. */
  void follow(Presenter server) {
    Future<?> unused =
        Executors.newSingleThreadScheduledExecutor()
            .scheduleWithFixedDelay(() -> look(server), 0, 3, TimeUnit.SECONDS);
    presented.join();
  }

  void look(Presenter server) {
    try {
      Identity latest = source.call();
      if (!latest.equals(current)) {
        server.present(latest);
        current = latest;
        presented.complete(null);
        LOG.log(Level.INFO, "presenting a certificate that lasts until {0}", latest.expiry());
      }
    } catch (Exception e) {
      if (!e.toString().equals(lastProblem)) {
        LOG.log(
            Level.WARNING, "cannot load the certificate, and will keep trying: {0}", e.toString());
      }
      lastProblem = e.toString();
    }
  }
}
