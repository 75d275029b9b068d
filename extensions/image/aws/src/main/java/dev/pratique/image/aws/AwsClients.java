package dev.pratique.image.aws;

import java.time.Duration;
import java.util.function.Consumer;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.client.builder.SdkSyncClientBuilder;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;

/** Builds the SDK's clients, which share one identity so that it is not fetched for each. */
final class AwsClients {
  /** Leaves a client to the SDK's defaults. */
  static final Consumer<AwsClientBuilder<?, ?>> DEFAULTS = client -> {};

  private static final AwsCredentialsProvider IDENTITY =
      DefaultCredentialsProvider.builder().build();
  private static final Duration CALL_TIME = Duration.ofSeconds(15);

  private AwsClients() {}

  static <B extends AwsClientBuilder<B, C> & SdkSyncClientBuilder<B, C>, C> C build(
      B builder, Consumer<AwsClientBuilder<?, ?>> changes) {
    builder
        .credentialsProvider(IDENTITY)
        .httpClientBuilder(UrlConnectionHttpClient.builder())
        .overrideConfiguration(settings -> settings.apiCallTimeout(CALL_TIME));
    changes.accept(builder);
    return builder.build();
  }
}
