package dev.pratique.image.google;

import com.google.auth.oauth2.GoogleCredentials;
import java.io.IOException;

/** Finds the host's identity at Google Cloud. */
@FunctionalInterface
interface GoogleIdentity {
  GoogleCredentials find() throws IOException;

  /** Returns the application default credentials, which are looked up on first use. */
  static GoogleIdentity applicationDefault() {
    return () -> GoogleCredentials.getApplicationDefault();
  }

  default GoogleCredentials scoped() throws IOException {
    return find().createScoped("https://www.googleapis.com/auth/cloud-platform");
  }
}
