package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.Policies.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.image.TestCertificates;
import dev.pratique.image.TestCertificates.Holder;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Pem;
import java.time.Instant;
import java.util.Base64;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Each type of log entry counts only for the content, the signature and the signer that it names.
 */
class LogBodyTest {
  private static final byte[] SIGNATURE = {1};
  private static final String HEX = "{'algorithm':'sha256','value':'$hex'}";
  private static final String BINARY = "{'algorithm':'SHA2_256','digest':'$digest'}";
  private static final String SIGNATURE_2 =
      "{'content':'$sig','verifier':{'$form':{'rawBytes':'$der'}}}";

  private enum Type {
    HASHED_REKORD_1(
        "hashedrekord 0.0.1",
        "{'data':{'hash':"
            + HEX
            + "},'signature':{'content':'$sig','publicKey':{'content':'$pem'}}}"),
    HASHED_REKORD_2(
        "hashedrekord 0.0.2",
        "{'hashedRekordV002':{'data':" + BINARY + ",'signature':" + SIGNATURE_2 + "}}"),
    DSSE_1(
        "dsse 0.0.1",
        "{'payloadHash':" + HEX + ",'signatures':[{'signature':'$sig','verifier':'$pem'}]}"),
    DSSE_2(
        "dsse 0.0.2",
        "{'dsseV002':{'payloadHash':" + BINARY + ",'signatures':[" + SIGNATURE_2 + "]}}"),
    IN_TOTO_1("intoto 0.0.1", "{'content':{'hash':" + HEX + "},'publicKey':'$pem'}"),
    IN_TOTO_2(
        "intoto 0.0.2",
        "{'content':{'payloadHash':"
            + HEX
            + ",'envelope':{'signatures':[{'sig':'$twice','publicKey':'$pem'}]}}}");

    final String name;
    final String spec;

    Type(String name, String spec) {
      this.name = name;
      this.spec = spec;
    }

    /** Returns the bytes whose hash an entry of this type holds. */
    byte[] hashed(String payload, byte[] signature) {
      return switch (this) {
        case HASHED_REKORD_1, HASHED_REKORD_2 ->
            DsseEnvelope.signedBytes("t", payload.getBytes(UTF_8));
        case IN_TOTO_1 -> envelope(payload, signature);
        default -> payload.getBytes(UTF_8);
      };
    }
  }

  private static Holder signer;
  private static Holder stranger;

  @BeforeAll
  static void issue() throws Exception {
    signer = TestCertificates.signer(null, Instant.now());
    stranger = TestCertificates.signer(null, Instant.now());
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static byte[] envelope(String payload, byte[] signature) {
    return json("{'payloadType':'t','payload':'%s','signatures':[{'sig':'%s'}]}"
            .formatted(base64(payload.getBytes(UTF_8)), base64(signature)))
        .toString()
        .getBytes(UTF_8);
  }

  private static LogBody entry(
      Type type, String payload, byte[] signature, Holder by, boolean certified) throws Exception {
    Digest digest = Digest.of(type.hashed(payload, signature));
    byte[] der = certified ? by.der() : by.keys().getPublic().getEncoded();
    String pem = Pem.write(certified ? "CERTIFICATE" : "PUBLIC KEY", der);
    String spec =
        type.spec
            .replace("$hex", digest.hex())
            .replace("$digest", base64(digest.bytes()))
            .replace("$sig", base64(signature))
            .replace("$twice", base64(base64(signature).getBytes(UTF_8)))
            .replace("$pem", base64(pem.getBytes(UTF_8)))
            .replace("$form", certified ? "x509Certificate" : "publicKey")
            .replace("$der", base64(der));
    String[] name = type.name.split(" ", 2);
    String body = "{'kind':'%s','apiVersion':'%s','spec':%s}".formatted(name[0], name[1], spec);
    return new LogBody(json(body).toString().getBytes(UTF_8));
  }

  private static LogBody.Signed signed(boolean certified) {
    return new LogBody.Signed(
        DsseEnvelope.parse(envelope("ours", SIGNATURE)),
        SIGNATURE,
        signer.keys().getPublic(),
        certified ? signer.certificate() : null);
  }

  private static void assertRefused(LogBody entry, LogBody.Signed signed) {
    assertThatThrownBy(() -> entry.requireRecords(signed))
        .hasMessage("the log entry records another artifact, signature or signer");
  }

  @ParameterizedTest
  @EnumSource
  void anEntryThatDiffersInOnePartIsRefused(Type type) throws Exception {
    for (boolean certified : new boolean[] {false, true}) {
      LogBody.Signed signed = signed(certified);
      LogBody same = entry(type, "ours", SIGNATURE, signer, certified);

      assertThatCode(() -> same.requireRecords(signed)).doesNotThrowAnyException();
      assertRefused(entry(type, "theirs", SIGNATURE, signer, certified), signed);
      assertRefused(entry(type, "ours", new byte[] {2}, signer, certified), signed);
      assertRefused(entry(type, "ours", SIGNATURE, stranger, certified), signed);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLoggedCertificateVouchesForItsKeyButALoggedKeyForNoCertificate(Type type) throws Exception {
    LogBody ofCertificate = entry(type, "ours", SIGNATURE, signer, true);

    assertThatCode(() -> ofCertificate.requireRecords(signed(false))).doesNotThrowAnyException();
    assertRefused(entry(type, "ours", SIGNATURE, stranger, true), signed(false));
    assertRefused(entry(type, "ours", SIGNATURE, signer, false), signed(true));
  }
}
