package dev.pratique.image.vault;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pratique.Deadline;
import dev.pratique.image.spi.KeyService;
import dev.pratique.spi.Lookup;
import dev.pratique.testing.KeyServer;
import dev.pratique.testing.RealRegistry;
import java.nio.file.Path;
import java.security.PublicKey;
import java.security.Signature;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a real Vault, with keys that cosign made and signed with. */
class VaultKeysIT {
  @TempDir static Path folder;
  private static KeyServer vault;

  @BeforeAll
  static void start() throws Exception {
    vault = KeyServer.vault(folder);
  }

  @AfterAll
  static void stop() {
    if (vault != null) {
      vault.close();
    }
  }

  private static Lookup<PublicKey> find(String uri, String... changes) {
    Map<String, String> environment = new HashMap<>(vault.environment);
    for (int i = 0; i < changes.length; i += 2) {
      environment.put(changes[i], changes[i + 1]);
    }
    return new VaultKeys(environment::get).find(uri, Deadline.after(Duration.ofMinutes(1)));
  }

  @Test
  void givesTheKeyThatCosignMadeUntilItIsRotated() throws Exception {
    try (RealRegistry tools = new RealRegistry(folder.resolve("registry"), false)) {
      tools.run("cosign generate-key-pair --kms hashivault://release", vault.variables());
      PublicKey made = KeyService.parseKey(tools.read("cosign.pub"));
      assertThat(find("hashivault://release").value()).contains(made);

      vault.vault("transit/keys/release/rotate", "{}");
      assertThat(find("hashivault://release").value().orElseThrow()).isNotEqualTo(made);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ecdsa-p384, SHA256withECDSA",
    "rsa-2048, SHA256withRSA",
    "ed25519, Ed25519",
  })
  void readsEachTypeOfSigningKey(String type, String algorithm) throws Exception {
    vault.vault("transit/keys/" + type, "{\"type\": \"" + type + "\"}");
    String reply =
        vault.vault(
            "transit/sign/" + type, "{\"input\": \"AQ==\", \"signature_algorithm\": \"pkcs1v15\"}");
    String signature = new ObjectMapper().readTree(reply).at("/data/signature").asText();

    Signature verifier = Signature.getInstance(algorithm);
    verifier.initVerify(find("hashivault://" + type).value().orElseThrow());
    verifier.update((byte) 1);
    assertThat(verifier.verify(Base64.getDecoder().decode(signature.replace("vault:v1:", ""))))
        .isTrue();
  }

  @Test
  void readsAnEngineAtAnotherPath() throws Exception {
    vault.vault("sys/mounts/team/signing", "{\"type\": \"transit\"}");
    vault.vault("team/signing/keys/theirs", "{\"type\": \"ecdsa-p256\"}");

    assertThat(find("hashivault://theirs").isAbsent()).isTrue();
    assertThat(find("hashivault://theirs", "TRANSIT_SECRET_ENGINE_PATH", "team/signing").value())
        .isPresent();
  }

  @Test
  void saysWhyThereIsNoKey() throws Exception {
    vault.vault("transit/keys/cipher", "{}");

    assertThat(find("hashivault://cipher").failure())
        .contains("a key of type aes256-gcm96 does not sign");
    assertThat(find("hashivault://cipher", "VAULT_TOKEN", "wrong").failure())
        .contains("Vault answered with status code 403");
    assertThat(find("hashivault://cipher", "VAULT_ADDR", "").failure())
        .contains("VAULT_ADDR is not set");
    assertThat(find("hashivault://../../sys/mounts").failure())
        .contains("a key is named as hashivault://KEY");
  }
}
