package dev.pratique.image.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.spi.Lookup;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ecr.EcrClient;
import software.amazon.awssdk.services.ecr.EcrClientBuilder;
import software.amazon.awssdk.services.ecr.model.AuthorizationData;

/** The provider {@code amazon}, which logs in to the private registries of ECR. Thread-safe. */
@Incubating
public final class AwsLogins implements LoginProvider {
  // The region is spelled out, because anybody can own a bucket at NAME.dkr.ecr.s3.amazonaws.com.
  private static final Pattern REGISTRY =
      Pattern.compile(
          "\\d{12}\\.dkr[.-]ecr(?<fips>-fips)?\\.(?<region>[a-z]{2,4}(?:-[a-z]+){1,2}-\\d+)\\."
              + "(?:amazonaws\\.(?:com|com\\.cn|eu)|on\\.aws|on\\.amazonwebservices\\.com\\.cn)");

  private final Consumer<AwsClientBuilder<?, ?>> changes;

  /** Uses the SDK's default credentials, in each registry's own region. */
  public AwsLogins() {
    this(AwsClients.DEFAULTS);
  }

  AwsLogins(Consumer<AwsClientBuilder<?, ?>> changes) {
    this.changes = changes;
  }

  @Override
  public String name() {
    return "amazon";
  }

  @Override
  public boolean serves(String registry) {
    return REGISTRY.matcher(registry).matches();
  }

  @Override
  public Lookup<Login> logIn(String registry, Deadline deadline) {
    Matcher host = REGISTRY.matcher(registry);
    if (!host.matches()) {
      return Lookup.absent();
    }
    EcrClientBuilder client = EcrClient.builder().region(Region.of(host.group("region")));
    if (host.group("fips") != null) {
      client.fipsEnabled(true);
    }
    try (EcrClient ecr = AwsClients.build(client, changes)) {
      AuthorizationData token = ecr.getAuthorizationToken().authorizationData().get(0);
      String[] login =
          new String(Base64.getDecoder().decode(token.authorizationToken()), UTF_8).split(":", 2);
      return Lookup.found(
          Login.of(
              Credentials.password(login[0], login[1]),
              Duration.between(Instant.now(), token.expiresAt())));
    } catch (SdkException e) {
      return Lookup.failed(String.valueOf(e.getMessage()));
    }
  }
}
