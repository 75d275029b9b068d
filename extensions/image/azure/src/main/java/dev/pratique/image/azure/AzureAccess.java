package dev.pratique.image.azure;

import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.google.common.base.Suppliers;
import java.time.Duration;
import java.util.function.Supplier;

/** The host's identity at Azure, and the way there. */
record AzureAccess(TokenCredential identity, HttpClient http) {
  /** Builds the SDK's default credential on first use. */
  static final Supplier<AzureAccess> DEFAULT =
      Suppliers.memoize(
          () -> {
            HttpClient http =
                new JdkHttpClientBuilder().responseTimeout(Duration.ofSeconds(15)).build();
            return new AzureAccess(
                new DefaultAzureCredentialBuilder().httpClient(http).build(), http);
          });
}
