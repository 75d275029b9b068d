package dev.pratique.image.aws;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pratique.Deadline;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.testing.KeyServer;
import java.net.URI;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;

/** The real SDK against moto. */
class AwsIT {
  private static final String REGISTRY = "123456789012.dkr.ecr.eu-west-1.amazonaws.com";

  @TempDir static Path folder;
  private static KeyServer moto;
  private final Deadline deadline = Deadline.after(Duration.ofMinutes(1));
  private final AwsKeys keys = new AwsKeys(client -> atMoto(client.region(Region.EU_WEST_1)));

  @BeforeAll
  static void start() throws Exception {
    moto = KeyServer.aws(folder);
  }

  @AfterAll
  static void stop() {
    if (moto != null) {
      moto.close();
    }
  }

  private static void atMoto(AwsClientBuilder<?, ?> client) {
    client
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
        .endpointOverride(URI.create(moto.url));
  }

  private static JsonNode newKey(String spec) throws Exception {
    return new ObjectMapper()
        .readTree(
            moto.kms("CreateKey", "{\"KeyUsage\": \"SIGN_VERIFY\", \"KeySpec\": \"" + spec + "\"}"))
        .get("KeyMetadata");
  }

  private static void alias(String action, JsonNode key) throws Exception {
    moto.kms(
        action, "{\"AliasName\": \"alias/release\", \"TargetKeyId\": " + key.get("KeyId") + "}");
  }

  @Test
  void findsAKeyByEachOfItsNamesAndFollowsAnAlias() throws Exception {
    JsonNode key = newKey("ECC_NIST_P256");
    alias("CreateAlias", key);
    PublicKey byId =
        keys.find("awskms:///" + key.get("KeyId").asText(), deadline).value().orElseThrow();

    // The ARN's region counts, so this one is given none.
    assertThat(
            new AwsKeys(AwsIT::atMoto)
                .find("awskms:///" + key.get("Arn").asText(), deadline)
                .value())
        .contains(byId);
    assertThat(keys.find("awskms:///alias/release", deadline).value()).contains(byId);

    // moto fails on UpdateAlias.
    alias("DeleteAlias", key);
    alias("CreateAlias", newKey("RSA_2048"));
    assertThat(keys.find("awskms:///alias/release", deadline).value().orElseThrow().getAlgorithm())
        .isEqualTo("RSA");
  }

  @Test
  void tellsAMissingKeyFromAMalformedName() {
    assertThat(keys.find("awskms:///alias/none", deadline).isAbsent()).isTrue();
    assertThat(keys.find("awskms://alias", deadline).failure().orElseThrow())
        .startsWith("a key is named as");
  }

  @Test
  void logsInToARegistry() {
    LoginProvider.Login login =
        new AwsLogins(AwsIT::atMoto).logIn(REGISTRY, deadline).value().orElseThrow();

    assertThat(login.credentials())
        .isEqualTo(Credentials.password("AWS", "123456789012-auth-token"));
  }
}
