package dev.pratique.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** One HTTP client for each set of trusted certificates, so that connections are reused. */
final class HttpClients {
  private static final int MOST_CLIENTS = 32;

  private final Cache<String, HttpClient> clients =
      CacheBuilder.newBuilder().maximumSize(MOST_CLIENTS).build();

  /** Returns a client that trusts only the bundle's certificates, or without one the JDK's. */
  synchronized HttpClient trusting(Optional<String> caBundle) throws GeneralSecurityException {
    HttpClient client = clients.getIfPresent(caBundle.orElse(""));
    if (client == null) {
      HttpClient.Builder builder =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .followRedirects(HttpClient.Redirect.NEVER);
      if (caBundle.isPresent()) {
        builder.sslContext(context(caBundle.get()));
      }
      client = builder.build();
      clients.put(caBundle.orElse(""), client);
    }
    return client;
  }

  private static SSLContext context(String pem) throws GeneralSecurityException {
    KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
    try {
      roots.load(null, null);
    } catch (IOException e) {
      throw new GeneralSecurityException(e);
    }
    for (Certificate certificate :
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
      roots.setCertificateEntry("root" + roots.size(), certificate);
    }
    if (roots.size() == 0) {
      throw new GeneralSecurityException("no certificate");
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(roots);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
