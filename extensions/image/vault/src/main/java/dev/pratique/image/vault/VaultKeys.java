package dev.pratique.image.vault;

import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.image.spi.KeyService;
import dev.pratique.spi.Lookup;
import io.github.jopenlibs.vault.EnvironmentLoader;
import io.github.jopenlibs.vault.SslConfig;
import io.github.jopenlibs.vault.Vault;
import io.github.jopenlibs.vault.VaultConfig;
import io.github.jopenlibs.vault.VaultException;
import io.github.jopenlibs.vault.json.JsonObject;
import io.github.jopenlibs.vault.response.LogicalResponse;
import java.io.File;
import java.net.http.HttpClient;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the latest version of a key in Vault's transit engine, as {@code hashivault://KEY}. Like
 * cosign it goes by {@code VAULT_ADDR}, {@code VAULT_TOKEN} or else {@code ~/.vault-token}, {@code
 * VAULT_NAMESPACE}, {@code VAULT_CACERT} and {@code TRANSIT_SECRET_ENGINE_PATH}. Thread-safe.
 */
@Incubating
public final class VaultKeys implements KeyService {
  private static final Pattern KEY = Pattern.compile("hashivault://(\\w(?:[\\w.-]*\\w)?)");
  private static final int TIMEOUT_SECONDS = 10;

  /** The start of an Ed25519 SubjectPublicKeyInfo in base64, which Vault leaves off. */
  private static final String ED25519_PREFIX = "MCowBQYDK2VwAyEA";

  private final UnaryOperator<@Nullable String> environment;
  private @Nullable HttpClient http;

  /** Goes by this process's environment. The token's file is read anew for each key. */
  public VaultKeys() {
    this(name -> new EnvironmentLoader().loadVariable(name));
  }

  VaultKeys(UnaryOperator<@Nullable String> environment) {
    this.environment = environment;
  }

  @Override
  public String scheme() {
    return "hashivault";
  }

  @Override
  public Lookup<PublicKey> find(String uri, Deadline deadline) {
    Matcher key = KEY.matcher(uri);
    if (!key.matches()) {
      return Lookup.failed("a key is named as hashivault://KEY");
    }
    try {
      String engine = variable("TRANSIT_SECRET_ENGINE_PATH").orElse("transit");
      LogicalResponse reply = vault().logical().read(engine + "/keys/" + key.group(1));
      int status = reply.getRestResponse().getStatus();
      return switch (status) {
        case 200 -> latest(reply.getDataObject());
        case 404 -> Lookup.absent();
        default -> Lookup.failed("Vault answered with status code " + status);
      };
    } catch (VaultException | IllegalArgumentException e) {
      return Lookup.failed(String.valueOf(e.getMessage()));
    }
  }

  private static Lookup<PublicKey> latest(JsonObject key) {
    String type = key.getString("type", "");
    if (!key.getBoolean("supports_signing", false)) {
      return Lookup.failed("a key of type " + type + " does not sign");
    }
    String version = String.valueOf(key.getInt("latest_version", 0));
    String text = key.get("keys").asObject().get(version).asObject().getString("public_key", "");
    return Lookup.found(
        type.equals("ed25519")
            ? KeyService.parseKey(Base64.getDecoder().decode(ED25519_PREFIX + text))
            : KeyService.parseKey(text));
  }

  private Vault vault() throws VaultException {
    VaultConfig config =
        new VaultConfig()
            .address(required("VAULT_ADDR"))
            .token(required("VAULT_TOKEN"))
            .httpClient(http())
            .readTimeout(TIMEOUT_SECONDS);
    Optional<String> namespace = variable("VAULT_NAMESPACE");
    if (namespace.isPresent()) {
      config.nameSpace(namespace.get());
    }
    // Version 1 takes a path as it is given, where version 2 is for the key-value engine alone.
    return Vault.create(config.build(), 1);
  }

  private synchronized HttpClient http() throws VaultException {
    if (http == null) {
      HttpClient.Builder client =
          HttpClient.newBuilder().connectTimeout(Duration.ofSeconds(TIMEOUT_SECONDS));
      Optional<String> authority = variable("VAULT_CACERT");
      if (authority.isPresent()) {
        client.sslContext(
            new SslConfig()
                .verify(true)
                .pemFile(new File(authority.get()))
                .build()
                .getSslContext());
      }
      http = client.build();
    }
    return http;
  }

  private String required(String name) throws VaultException {
    return variable(name).orElseThrow(() -> new VaultException(name + " is not set"));
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.apply(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }
}
