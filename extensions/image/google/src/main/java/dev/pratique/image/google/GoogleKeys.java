package dev.pratique.image.google;

import com.google.api.client.googleapis.json.GoogleJsonResponseException;
import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.cloudkms.v1.CloudKMS;
import com.google.api.services.cloudkms.v1.CloudKMS.Projects.Locations.KeyRings.CryptoKeys.CryptoKeyVersions;
import com.google.api.services.cloudkms.v1.model.CryptoKeyVersion;
import com.google.auth.http.HttpCredentialsAdapter;
import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.image.spi.KeyService;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.security.PublicKey;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads public keys from Cloud KMS, as {@code
 * gcpkms://projects/P/locations/L/keyRings/R/cryptoKeys/K[/versions/V]}. Without a version it is
 * the one that cosign signs with, the last that is enabled. Thread-safe.
 */
@Incubating
public final class GoogleKeys implements KeyService {
  private static final Pattern KEY =
      Pattern.compile(
          "gcpkms://(?<key>projects/\\w[\\w.:-]*/locations/[\\w-]+/keyRings/[\\w-]+/cryptoKeys/[\\w-]+)"
              + "(?:/(?:versions|cryptoKeyVersions)/(?<version>\\d+))?");

  private final GoogleIdentity identity;
  private final String endpoint;
  private @Nullable CryptoKeyVersions versions;

  /** Uses the application default credentials. */
  public GoogleKeys() {
    this(GoogleIdentity.applicationDefault(), CloudKMS.DEFAULT_ROOT_URL);
  }

  GoogleKeys(GoogleIdentity identity, String endpoint) {
    this.identity = identity;
    this.endpoint = endpoint;
  }

  @Override
  public String scheme() {
    return "gcpkms";
  }

  @Override
  public Lookup<PublicKey> find(String uri, Deadline deadline) {
    Matcher key = KEY.matcher(uri);
    if (!key.matches()) {
      return Lookup.failed(
          "a key is named as gcpkms://projects/P/locations/L/keyRings/R/cryptoKeys/K[/versions/V]");
    }
    try {
      Optional<String> version =
          key.group("version") == null
              ? lastEnabled(key.group("key"))
              : Optional.of(key.group("key") + "/cryptoKeyVersions/" + key.group("version"));
      return version.isEmpty()
          ? Lookup.absent()
          : Lookup.found(
              KeyService.parseKey(versions().getPublicKey(version.get()).execute().getPem()));
    } catch (GoogleJsonResponseException e) {
      return refusal(e);
    } catch (IOException | IllegalArgumentException e) {
      return Lookup.failed(String.valueOf(e.getMessage()));
    }
  }

  private Optional<String> lastEnabled(String key) throws IOException {
    List<CryptoKeyVersion> enabled =
        versions()
            .list(key)
            .setFilter("state=ENABLED")
            .setOrderBy("name desc")
            .execute()
            .getCryptoKeyVersions();
    return enabled == null
        ? Optional.empty()
        : enabled.stream().findFirst().map(CryptoKeyVersion::getName);
  }

  /** A version that is disabled or destroyed is a failed precondition. */
  private static Lookup<PublicKey> refusal(GoogleJsonResponseException e) {
    if (e.getDetails() == null) {
      return Lookup.failed("unexpected status code " + e.getStatusCode());
    }
    return e.getStatusCode() == 404 || "FAILED_PRECONDITION".equals(e.getDetails().get("status"))
        ? Lookup.absent()
        : Lookup.failed(String.valueOf(e.getDetails().getMessage()));
  }

  private synchronized CryptoKeyVersions versions() throws IOException {
    if (versions == null) {
      versions =
          new CloudKMS.Builder(
                  new NetHttpTransport(),
                  GsonFactory.getDefaultInstance(),
                  new HttpCredentialsAdapter(identity.scoped()))
              .setRootUrl(endpoint)
              .setApplicationName("pratique")
              .build()
              .projects()
              .locations()
              .keyRings()
              .cryptoKeys()
              .cryptoKeyVersions();
    }
    return versions;
  }
}
