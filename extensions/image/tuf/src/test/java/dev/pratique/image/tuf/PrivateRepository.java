package dev.pratique.image.tuf;

import static dev.pratique.image.tuf.TestMirror.sha256;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Publishes a TUF repository, all of whose roles one Ed25519 key signs. */
final class PrivateRepository {
  private static final ObjectMapper CANONICAL =
      new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

  final String initialRoot;
  private final TestMirror mirror;
  private final boolean isConsistent;
  private KeyPair key;
  private int rootVersion;

  PrivateRepository(TestMirror mirror, boolean isConsistent) throws Exception {
    this.mirror = mirror;
    this.isConsistent = isConsistent;
    rotateKey();
    initialRoot = mirror.files.get("1.root.json");
  }

  /** Publishes the next root, which the old key and the new one sign. */
  void rotateKey() throws Exception {
    KeyPair old = key;
    key = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    Object role = Map.of("keyids", List.of(hex(key)), "threshold", 1);
    Object described =
        Map.of("keytype", "ed25519", "scheme", "ed25519", "keyval", Map.of("public", hex(key)));
    Map<String, Object> root =
        Map.of(
            "consistent_snapshot", isConsistent,
            "keys", Map.of(hex(key), described),
            "roles", Map.of("root", role, "timestamp", role, "snapshot", role, "targets", role));
    rootVersion++;
    mirror.files.put(
        rootVersion + ".root.json",
        signed("root", rootVersion, 365, root, old == null ? List.of(key) : List.of(old, key)));
  }

  /** Publishes a trusted root, under a timestamp that lasts a week. */
  void publish(int version, String trustedRoot) throws Exception {
    String prefix = isConsistent ? version + "." : "";
    Object target =
        Map.of("length", trustedRoot.length(), "hashes", Map.of("sha256", sha256(trustedRoot)));
    Object current = Map.of("version", version);
    mirror.files.put(
        "targets/" + (isConsistent ? sha256(trustedRoot) + "." : "") + "trusted_root.json",
        trustedRoot);
    mirror.files.put(
        prefix + "targets.json",
        signed(
            "targets",
            version,
            365,
            Map.of("targets", Map.of("trusted_root.json", target)),
            List.of(key)));
    mirror.files.put(
        prefix + "snapshot.json",
        signed(
            "snapshot",
            version,
            365,
            Map.of("meta", Map.of("targets.json", current)),
            List.of(key)));
    mirror.files.put(
        "timestamp.json",
        signed(
            "timestamp",
            version,
            7,
            Map.of("meta", Map.of("snapshot.json", current)),
            List.of(key)));
  }

  private String signed(
      String type, int version, int days, Map<String, Object> fields, List<KeyPair> signers)
      throws IOException, GeneralSecurityException {
    Map<String, Object> content = new HashMap<>(fields);
    content.putAll(
        Map.of(
            "_type",
            type,
            "spec_version",
            "1.0",
            "version",
            version,
            "expires",
            mirror.now.plus(Duration.ofDays(days)).toString()));
    List<Object> signatures = new ArrayList<>();
    for (KeyPair signer : signers) {
      Signature signature = Signature.getInstance("Ed25519");
      signature.initSign(signer.getPrivate());
      signature.update(CANONICAL.writeValueAsBytes(content));
      signatures.add(
          Map.of("keyid", hex(signer), "sig", HexFormat.of().formatHex(signature.sign())));
    }
    return CANONICAL.writeValueAsString(Map.of("signed", content, "signatures", signatures));
  }

  private static String hex(KeyPair pair) {
    byte[] der = pair.getPublic().getEncoded();
    return HexFormat.of().formatHex(der, der.length - 32, der.length);
  }
}
