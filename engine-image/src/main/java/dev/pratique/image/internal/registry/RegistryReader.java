package dev.pratique.image.internal.registry;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Reads what one image's verification needs. Nothing is asked for twice, everything is checked
 * against its digest, and the total is bounded. Not thread-safe.
 */
public final class RegistryReader {
  /** The most signatures or attestations of one kind that are looked at. */
  public static final int MAX_SIGNATURES = 1000;

  private static final int MAX_MANIFEST_BYTES = 4 << 20;

  private static final int MAX_INDEX_DEPTH = 4;

  /** Sends a request with the credentials and the deadline of the caller. */
  public interface Access {
    RegistryReply fetch(
        RegistryRequest.Kind kind, Repository repository, String reference, int maxBytes);

    RegistryReply resolve(Repository repository, String tag, int maxBytes);
  }

  private record Address(RegistryRequest.Kind kind, Repository repository, String reference) {}

  private final Access access;
  private final Map<Address, RegistryReply> replies = new HashMap<>();
  private final MemoryBudget.Share memory;
  private long bytesRead;

  public RegistryReader(Access access, MemoryBudget.Share memory) {
    this.memory = memory;
    this.access = access;
  }

  /** Returns the image's digest, for which the registry is asked only if there is just a tag. */
  public Digest resolve(ImageReference image) {
    if (!image.digest().isEmpty()) {
      return Digest.parse(image.digest());
    }
    Repository repository = Repository.of(image);
    RegistryReply reply = access.resolve(repository, image.tag(), MAX_MANIFEST_BYTES);
    if (reply.digest().isPresent()) {
      return Digest.parse(reply.digest().get());
    }
    keep(
        new Address(RegistryRequest.Kind.MANIFEST, repository, image.tag()),
        reply,
        MAX_MANIFEST_BYTES);
    return manifest(image).digest();
  }

  /** Returns whether the registry has said that the image's tag does not exist. */
  public boolean lacksTag(ImageReference image) {
    RegistryReply reply =
        replies.get(new Address(RegistryRequest.Kind.MANIFEST, Repository.of(image), image.tag()));
    return reply != null && reply.kind() == RegistryReply.Kind.ABSENT;
  }

  public OciManifest manifest(ImageReference image) {
    Repository repository = Repository.of(image);
    return image.digest().isEmpty()
        ? tagged(required(fetchManifest(repository, image.tag())))
        : manifest(repository, Digest.parse(image.digest()));
  }

  public OciManifest manifest(Repository repository, Digest digest) {
    byte[] content = checked(required(fetchManifest(repository, digest.toString())), digest);
    return new OciManifest(digest, Documents.object(content, "the manifest"));
  }

  public Optional<OciManifest> findTag(Repository repository, String tag) {
    RegistryReply reply = fetchManifest(repository, tag);
    return reply.kind() == RegistryReply.Kind.ABSENT
        ? Optional.empty()
        : Optional.of(tagged(required(reply)));
  }

  /** Returns the manifest itself, or from an index the one for linux/amd64, as Kyverno does. */
  public OciManifest platformImage(Repository repository, OciManifest top) {
    OciManifest manifest = top;
    for (int depth = 0; manifest.isIndex(); depth++) {
      Optional<Descriptor> child =
          manifest.manifests().stream().filter(RegistryReader::isDefaultPlatform).findFirst();
      if (child.isEmpty() || depth == MAX_INDEX_DEPTH) {
        throw rejected(
            "no child with platform linux/amd64 in index " + repository + "@" + top.digest());
      }
      manifest = manifest(repository, child.get().digest());
    }
    return manifest;
  }

  public byte[] blob(Repository repository, Descriptor descriptor) {
    Digest digest = descriptor.digest();
    if (descriptor.size() > Documents.MAX_BYTES) {
      throw rejected("blob " + digest + " is larger than " + Documents.MAX_BYTES + " bytes");
    }
    Address address = new Address(RegistryRequest.Kind.BLOB, repository, digest.toString());
    if (!replies.containsKey(address)) {
      memory.growTo(bytesRead + descriptor.size());
    }
    return checked(
        required(
            fetch(
                address.kind,
                repository,
                address.reference,
                (int) Math.max(descriptor.size(), MAX_MANIFEST_BYTES))),
        digest);
  }

  /** Returns the JSON document that a referrer carries. */
  public JsonNode jsonContent(Repository repository, OciManifest referrer) {
    byte[] content = blob(repository, referrer.onlyLayer());
    int unpacked = (int) Math.min(Archives.unpackedSize(content), Documents.MAX_BYTES);
    bytesRead += unpacked;
    memory.growTo(bytesRead);
    return Documents.value(
        Archives.gunzip(content, Math.max(unpacked, MAX_MANIFEST_BYTES)),
        "referrer " + referrer.digest());
  }

  /** Returns the manifests of the wanted artifact types that refer to a subject. */
  public List<OciManifest> referrers(
      Repository repository, Digest subject, Predicate<String> wanted) {
    // cosign lists bundles under the type of their empty config, so that says nothing.
    List<Digest> candidates =
        listReferrers(repository, subject).stream()
            .filter(
                referrer ->
                    referrer.artifactType().isEmpty()
                        || referrer.artifactType().equals(OciManifest.EMPTY)
                        || wanted.test(referrer.artifactType()))
            .map(Descriptor::digest)
            .distinct()
            .toList();
    if (candidates.size() > MAX_SIGNATURES) {
      throw rejected("too many referrers found, max limit is " + MAX_SIGNATURES);
    }
    List<OciManifest> referrers = new ArrayList<>();
    for (Digest candidate : candidates) {
      // The fallback index goes on listing a manifest that was deleted.
      if (fetchManifest(repository, candidate.toString()).kind() != RegistryReply.Kind.ABSENT) {
        OciManifest manifest = manifest(repository, candidate);
        if (manifest.refersTo(subject) && wanted.test(manifest.artifactType())) {
          referrers.add(manifest);
        }
      }
    }
    return referrers;
  }

  private List<Descriptor> listReferrers(Repository repository, Digest subject) {
    RegistryReply reply =
        fetch(RegistryRequest.Kind.REFERRERS, repository, subject.toString(), MAX_MANIFEST_BYTES);
    // Some registries lack this API and say so with a 401. A real refusal recurs for the tag.
    if (reply.kind() != RegistryReply.Kind.ABSENT && !reply.isLoginRefused()) {
      return OciManifest.descriptors(
          Documents.object(required(reply), "the list of referrers"), "manifests");
    }
    String fallbackTag = subject.hash().ociName() + "-" + subject.hex().substring(0, 64);
    return findTag(repository, fallbackTag).map(OciManifest::manifests).orElse(List.of());
  }

  private RegistryReply fetchManifest(Repository repository, String reference) {
    return fetch(RegistryRequest.Kind.MANIFEST, repository, reference, MAX_MANIFEST_BYTES);
  }

  private RegistryReply fetch(
      RegistryRequest.Kind kind, Repository repository, String reference, int maxBytes) {
    Address address = new Address(kind, repository, reference);
    RegistryReply reply = replies.get(address);
    return reply != null
        ? reply
        : keep(address, access.fetch(kind, repository, reference, maxBytes), maxBytes);
  }

  private RegistryReply keep(Address address, RegistryReply received, int maxBytes) {
    RegistryReply reply =
        received.content().length > maxBytes
            ? RegistryReply.refused(address.reference + " is larger than " + maxBytes + " bytes")
            : received;
    bytesRead += reply.content().length;
    memory.growTo(bytesRead);
    replies.put(address, reply);
    return reply;
  }

  private static boolean isDefaultPlatform(Descriptor child) {
    JsonNode platform = child.json().path("platform");
    return Json.isAbsent(platform)
        || (Json.text(platform, "os").equals("linux")
            && Json.text(platform, "architecture").equals("amd64"));
  }

  private static OciManifest tagged(byte[] content) {
    JsonNode json = Documents.object(content, "the manifest");
    if (json.path("schemaVersion").asInt(2) != 2) {
      throw rejected("unsupported manifest schemaVersion " + json.get("schemaVersion").asInt());
    }
    return new OciManifest(Digest.of(content), json);
  }

  private static byte[] required(RegistryReply reply) {
    return switch (reply.kind()) {
      case FOUND -> reply.content();
      case ABSENT, REFUSED -> throw rejected(reply.reason());
      case FAILED -> throw unanswered(reply.reason());
    };
  }

  private static byte[] checked(byte[] content, Digest digest) {
    if (!digest.matches(content)) {
      throw rejected("the registry's content does not match its digest " + digest);
    }
    return content;
  }
}
