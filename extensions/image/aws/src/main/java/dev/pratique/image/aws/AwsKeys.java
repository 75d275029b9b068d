package dev.pratique.image.aws;

import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.image.spi.KeyService;
import dev.pratique.spi.Lookup;
import java.net.URI;
import java.security.PublicKey;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.KmsClientBuilder;
import software.amazon.awssdk.services.kms.model.DisabledException;
import software.amazon.awssdk.services.kms.model.KmsInvalidStateException;
import software.amazon.awssdk.services.kms.model.NotFoundException;

/**
 * Reads public keys from AWS KMS, as {@code awskms://[ENDPOINT]/KEY}, where the key is an ID, an
 * {@code alias/NAME} or the ARN of either. A key that is disabled counts as absent. Thread-safe.
 */
@Incubating
public final class AwsKeys implements KeyService {
  private static final Pattern KEY =
      Pattern.compile(
          "awskms://(?<endpoint>[A-Za-z0-9.:\\[\\]-]*)/"
              + "(?<key>(?:arn:aws[a-z-]*:kms:(?<region>[a-z0-9-]+):\\d{12}:)?[\\w/-]+)");

  private record Place(String endpoint, String region) {}

  private final Consumer<AwsClientBuilder<?, ?>> changes;
  private final Cache<Place, KmsClient> clients = CacheBuilder.newBuilder().maximumSize(64).build();

  /** Uses the SDK's default credentials, and its default region unless an ARN names one. */
  public AwsKeys() {
    this(AwsClients.DEFAULTS);
  }

  AwsKeys(Consumer<AwsClientBuilder<?, ?>> changes) {
    this.changes = changes;
  }

  @Override
  public String scheme() {
    return "awskms";
  }

  @Override
  public Lookup<PublicKey> find(String uri, Deadline deadline) {
    Matcher key = KEY.matcher(uri);
    if (!key.matches()) {
      return Lookup.failed("a key is named as awskms://[ENDPOINT]/ID, ALIAS or ARN");
    }
    Place place = new Place(key.group("endpoint"), requireNonNullElse(key.group("region"), ""));
    try {
      KmsClient kms = clients.asMap().computeIfAbsent(place, this::client);
      return Lookup.found(
          KeyService.parseKey(
              kms.getPublicKey(request -> request.keyId(key.group("key")))
                  .publicKey()
                  .asByteArray()));
    } catch (NotFoundException | DisabledException | KmsInvalidStateException e) {
      return Lookup.absent();
    } catch (SdkException | IllegalArgumentException e) {
      return Lookup.failed(String.valueOf(e.getMessage()));
    }
  }

  private KmsClient client(Place place) {
    KmsClientBuilder client = KmsClient.builder();
    if (!place.endpoint.isEmpty()) {
      client.endpointOverride(URI.create("https://" + place.endpoint));
    }
    if (!place.region.isEmpty()) {
      client.region(Region.of(place.region));
    }
    return AwsClients.build(client, changes);
  }
}
