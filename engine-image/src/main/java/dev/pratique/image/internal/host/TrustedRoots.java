package dev.pratique.image.internal.host;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import dev.pratique.image.spi.TrustedRootSource;
import dev.pratique.image.spi.TufRepository;
import dev.pratique.image.spi.WebClient;
import dev.pratique.spi.Lookup;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gives Sigstore's trusted roots, from the host's settings or through TUF. Thread-safe. */
public final class TrustedRoots {
  private static final WebClient NO_WEB =
      (address, maxBytes, deadline) ->
          Lookup.failed("the engine has neither an `HttpRegistry` nor `ImageSettings.web`");

  private final SettingValues settings;
  private final Supplier<List<TrustedRootSource>> sources;
  private final Cache<String, TrustMaterial> parsed =
      CacheBuilder.newBuilder().maximumSize(32).build();

  public TrustedRoots(SettingValues settings) {
    this.settings = settings;
    this.sources =
        settings.withClassPath(Stream.ofNullable(settings.tuf()).toList(), TrustedRootSource.class);
  }

  /**
   * Returns the JSON of a trusted root; empty if there is none.
   *
   * @param isNeeded false if the policy can do without, and so nothing is to be downloaded
   */
  public String find(TufRepository repository, boolean isNeeded, Requester requester) {
    boolean isDefault = repository.equals(TufRepository.DEFAULT);
    String given =
        isDefault ? HostCalls.guarded("the trusted root's supplier", settings.trustedRoot()) : "";
    if (!given.isEmpty() || !isNeeded) {
      return given;
    }
    if (!isDefault && !repository.equals(TufRepository.PUBLIC) && requester.access().isConfined()) {
      throw unanswered(
          "a namespaced policy may name no `tuf` repository but the public one: give it a `trustedRoot`");
    }
    WebClient web = settings.web();
    if (settings.tuf() == null && (web == null || sources.get().isEmpty())) {
      if (isDefault) {
        return "";
      }
      throw unanswered(
          "`tuf` needs dev.pratique:image-tuf on the class path, and an `HttpRegistry` or `ImageSettings.web`");
    }
    return HostCalls.lookUp(
            "getting the trusted root through TUF",
            () ->
                sources
                    .get()
                    .get(0)
                    .find(repository, requireNonNullElse(web, NO_WEB), requester.deadline()))
        .orElseThrow(() -> unanswered("the TUF repository has no trusted_root.json"));
  }

  public TrustMaterial parse(String json) {
    TrustMaterial material = json.isEmpty() ? TrustMaterial.NONE : parsed.getIfPresent(json);
    if (material == null) {
      try {
        material = TrustMaterial.parse(json.getBytes(UTF_8));
      } catch (ImageException e) {
        throw unanswered("the engine's trusted root is malformed: " + e.getMessage());
      }
      parsed.put(json, material);
    }
    return material;
  }
}
