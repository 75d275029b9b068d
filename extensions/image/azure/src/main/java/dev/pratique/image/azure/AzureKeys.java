package dev.pratique.image.azure;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.exception.ResourceNotFoundException;
import com.azure.security.keyvault.keys.KeyClient;
import com.azure.security.keyvault.keys.KeyClientBuilder;
import com.azure.security.keyvault.keys.models.JsonWebKey;
import com.azure.security.keyvault.keys.models.KeyVaultKey;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.image.spi.KeyService;
import dev.pratique.spi.Lookup;
import java.security.PublicKey;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads public keys from Key Vault, as {@code azurekms://NAME.vault.azure.net/KEY[/VERSION]}.
 * Without a version it is the current one. A key that is disabled counts as absent. Thread-safe.
 */
@Incubating
public final class AzureKeys implements KeyService {
  private static final Pattern KEY =
      Pattern.compile(
          "azurekms://(?<vault>[A-Za-z0-9.-]+)/(?<key>[A-Za-z0-9-]+)(?:/(?<version>\\p{Alnum}*))?");

  private final Supplier<AzureAccess> access;
  private final Cache<String, KeyClient> clients =
      CacheBuilder.newBuilder().maximumSize(64).build();

  /** Uses the SDK's default credential. */
  public AzureKeys() {
    this(AzureAccess.DEFAULT);
  }

  AzureKeys(Supplier<AzureAccess> access) {
    this.access = access;
  }

  @Override
  public String scheme() {
    return "azurekms";
  }

  @Override
  public Lookup<PublicKey> find(String uri, Deadline deadline) {
    Matcher name = KEY.matcher(uri);
    if (!name.matches()) {
      return Lookup.failed("a key is named as azurekms://NAME.vault.azure.net/KEY[/VERSION]");
    }
    try {
      KeyVaultKey key =
          clients
              .asMap()
              .computeIfAbsent(name.group("vault"), this::client)
              .getKey(name.group("key"), requireNonNullElse(name.group("version"), ""));
      return Boolean.FALSE.equals(key.getProperties().isEnabled())
          ? Lookup.absent()
          : publicKey(key.getKey());
    } catch (ResourceNotFoundException e) {
      return Lookup.absent();
    } catch (RuntimeException e) {
      // The SDK has no common type: it refuses a host outside Key Vault with a bare one.
      return Lookup.failed(String.valueOf(e.getMessage()));
    }
  }

  private static Lookup<PublicKey> publicKey(JsonWebKey key) {
    return switch (String.valueOf(key.getKeyType())) {
      case "EC", "EC-HSM" -> Lookup.found(key.toEc().getPublic());
      case "RSA", "RSA-HSM" -> Lookup.found(key.toRsa().getPublic());
      default -> Lookup.failed("a key of type " + key.getKeyType() + " has no public part");
    };
  }

  private KeyClient client(String vault) {
    return new KeyClientBuilder()
        .vaultUrl("https://" + vault)
        .credential(access.get().identity())
        .httpClient(access.get().http())
        .buildClient();
  }
}
