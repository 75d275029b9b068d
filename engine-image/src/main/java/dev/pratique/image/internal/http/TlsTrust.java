package dev.pratique.image.internal.http;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Adds certificate authorities to those of the JVM. */
final class TlsTrust {
  private TlsTrust() {}

  static SSLContext withAuthorities(List<X509Certificate> added) {
    try {
      var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init((KeyStore) null);
      List<X509Certificate> all = new ArrayList<>(added);
      for (var manager : factory.getTrustManagers()) {
        if (manager instanceof X509TrustManager defaults) {
          Collections.addAll(all, defaults.getAcceptedIssuers());
        }
      }
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (X509Certificate authority : all) {
        store.setCertificateEntry("authority" + store.size(), authority);
      }
      factory.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, factory.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw unanswered("TLS cannot be set up: " + e.getMessage());
    }
  }
}
