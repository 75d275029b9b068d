package dev.pratique.image.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.memory.CertificateAuthority;
import dev.pratique.image.internal.memory.NotarySigner;
import dev.pratique.image.internal.memory.Signer;
import dev.pratique.image.internal.memory.SigstoreSigner;
import dev.pratique.image.internal.memory.Store;
import dev.pratique.image.internal.memory.TransparencyLog;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.image.spi.RegistryRequest.Kind;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.Seeds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the fuzz target on genuine signatures, and on each with one field opened up. */
class SignatureSeedsTest {
  private static final Pattern BASE64 = Pattern.compile("(?<=\")[\\w+/-]{65,}=*(?=\")");
  private static final ImageReference IMAGE = ImageReference.parse("registry.example/app:v1", "");

  private final Store store = new Store();
  private final List<byte[]> seeds = new ArrayList<>();

  @Test
  void ownSignatures() throws IOException {
    String digest = store.push(IMAGE, SignatureFuzzer.bytes("{}")).toString();
    Signer.Order order =
        new Signer.Order(Repository.of(IMAGE), store.describe(IMAGE), Json.object());
    TransparencyLog log = new TransparencyLog();
    CertificateAuthority authority = new CertificateAuthority();
    SigstoreSigner.keyless(store, log, authority, "ci@example.test", "https://example.test")
        .withBundles()
        .sign(order);
    String referrer = fetch(Kind.REFERRERS, digest).at("/manifests/0/digest").asText();
    JsonNode bundle =
        fetch(Kind.BLOB, fetch(Kind.MANIFEST, referrer).at("/layers/0/digest").asText());
    NotarySigner notary = new NotarySigner(store);

    add(
        "bundle",
        digest,
        authority.trustedRoot(log),
        new String(JsonText.bytes(bundle), ISO_8859_1));
    add("dsse", digest, "", bundle.get("dsseEnvelope").toString());
    add("jws", digest, notary.trustAnchor(), notary.envelope(order));

    Seeds.run(SignatureFuzzer.class, SignatureFuzzer::fuzzerTestOneInput, seeds);
  }

  @Test
  void publishedVectors() throws IOException {
    String cases = "sigstore-conformance/bundle-verify/";
    String artifact = Digest.of(SignatureFuzzer.bytes(read(cases + "a.txt"))).toString();
    for (String name : List.of("happy-path-v0.1", "happy-path-v0.3", "rekor2-happy-path")) {
      String ownRoot = cases + name + "/trusted_root.json";
      boolean hasOwnRoot = Files.exists(Corpus.path("signatures").resolve(ownRoot));
      String trust = read(hasOwnRoot ? ownRoot : "sigstore-java/trusted_root.json");
      add("bundle", artifact, trust, read(cases + name + "/bundle.sigstore.json"));
    }
    String roots =
        read("notation-go/TestTimestamp.crt")
            + Pem.write(
                "CERTIFICATE", SignatureFuzzer.bytes(read("notation-go/globalsignRoot.cer")));
    String cose = read("notation-go/coseWithTimestamp.sig");
    String digest = cose.substring(cose.indexOf("sha256:")).substring(0, artifact.length());
    add("cose", digest, roots, cose);
    add("jws", digest, roots, read("notation-go/jwsWithTimestamp.sig"));

    Seeds.run(SignatureFuzzer.class, SignatureFuzzer::fuzzerTestOneInput, seeds);
  }

  private void add(String format, String digest, String trust, String document) {
    byte[] whole = seed(format, digest, trust, document, "");
    // A seed that is refused would keep the fuzzer from the later checks.
    SignatureFuzzer.verify(whole);
    seeds.add(whole);
    Matcher field = BASE64.matcher(document);
    while (field.find()) {
      byte[] inner = Base64.getDecoder().decode(field.group().replace('-', '+').replace('_', '/'));
      String opened =
          document.substring(0, field.start())
              + SignatureFuzzer.HOLE
              + document.substring(field.end());
      seeds.add(seed(format, digest, trust, opened, new String(inner, ISO_8859_1)));
    }
  }

  private static byte[] seed(String... parts) {
    return SignatureFuzzer.bytes(String.join(SignatureFuzzer.SEPARATOR, parts));
  }

  private JsonNode fetch(Kind kind, String reference) {
    RegistryRequest request =
        RegistryRequest.of(
            kind, IMAGE.registry(), IMAGE.path(), reference, Deadline.after(Duration.ofMinutes(1)));
    return Documents.object(store.fetch(request).content(), "the reply");
  }

  private static String read(String vector) throws IOException {
    Path file = Corpus.path("signatures/" + vector);
    return Files.readString(file, ISO_8859_1);
  }
}
