package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.quoted;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.verifying;
import static dev.pratique.image.TestCertificates.authority;
import static dev.pratique.image.TestCertificates.signer;
import static dev.pratique.image.TestCertificates.usage;
import static dev.pratique.testing.TestServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.pratique.Deadline;
import dev.pratique.EvaluationOptions;
import dev.pratique.Request;
import dev.pratique.image.TestCertificates.Holder;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.notary.TestEnvelopes;
import dev.pratique.image.internal.revocation.Revocation;
import dev.pratique.testing.Programs;
import dev.pratique.testing.TestServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Notary's revocation checks, on what {@code openssl ocsp} and {@code openssl ca} answer. */
class RevocationIT {
  private static final Digest IMAGE = Digest.of(new byte[1]);

  @TempDir Path folder;
  private TestServer responder;
  private TestServer lists;
  private Holder root;
  private Holder leaf;
  private String ocspSigner = "root";
  private String listSigner = "root";

  @BeforeEach
  void issue() throws Exception {
    Programs.find("openssl");
    responder = new TestServer();
    lists = new TestServer();
    root = save("root", authority("root", null));
    GeneralNames list =
        new GeneralNames(
            new GeneralName(GeneralName.uniformResourceIdentifier, lists.url() + "/root.crl"));
    leaf =
        signer(
            root,
            Instant.now(),
            Extension.create(
                Extension.authorityInfoAccess,
                false,
                new AuthorityInformationAccess(
                    AccessDescription.id_ad_ocsp,
                    new GeneralName(GeneralName.uniformResourceIdentifier, responder.url()))),
            Extension.create(
                Extension.cRLDistributionPoints,
                false,
                new CRLDistPoint(
                    new DistributionPoint[] {
                      new DistributionPoint(new DistributionPointName(list), null, null)
                    })));
    Files.writeString(
        folder.resolve("ca.cnf"), "[ca]\ndefault_ca=a\n[a]\ndatabase=index\ndefault_md=sha256\n");
    record(false);
  }

  @AfterEach
  void stop() {
    Stream.of(responder, lists).filter(Objects::nonNull).forEach(TestServer::close);
  }

  private Holder save(String name, Holder holder) throws Exception {
    Files.writeString(folder.resolve(name + ".crt"), holder.pem());
    Files.writeString(
        folder.resolve(name + ".key"),
        Pem.write("PRIVATE KEY", holder.keys().getPrivate().getEncoded()));
    return holder;
  }

  /** Writes the authority's database. */
  private void record(boolean isRevoked) throws IOException {
    Files.writeString(
        folder.resolve("index"),
        (isRevoked ? "R\t491231000000Z\t200101000000Z,keyCompromise" : "V\t491231000000Z\t")
            + "\t"
            + HexFormat.of()
                .withUpperCase()
                .formatHex(BigIntegers.asUnsignedByteArray(leaf.certificate().getSerialNumber()))
            + "\tunknown\t/CN=signer\n");
  }

  private void openssl(String arguments) throws Exception {
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(
                (Programs.find("openssl") + "\n" + arguments.replace(' ', '\n')).split("\n", -1))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    assertThat(process.waitFor()).as(Files.readString(log)).isZero();
  }

  /** Signs the answers first, since a responder has only two seconds. */
  private void publish() throws Exception {
    Files.writeString(folder.resolve("leaf.crt"), leaf.pem());
    openssl("ocsp -issuer root.crt -cert leaf.crt -no_nonce -reqout request");
    openssl(
        "ocsp -index index -CA root.crt -nmin 60 -reqin request -respout reply -rsigner %1$s.crt -rkey %1$s.key"
            .formatted(ocspSigner));
    openssl(
        "ca -gencrl -config ca.cnf -crldays 1 -out list -cert %1$s.crt -keyfile %1$s.key"
            .formatted(listSigner));
    String request =
        "/" + Base64.getEncoder().encodeToString(Files.readAllBytes(folder.resolve("request")));
    byte[] ocsp = Files.readAllBytes(folder.resolve("reply"));
    byte[] list = Pem.blocks(Files.readString(folder.resolve("list")), "X509 CRL").get(0);
    responder.handler =
        exchange ->
            send(exchange, exchange.getRequestURI().getPath().equals(request) ? ocsp : new byte[1]);
    lists.handler = exchange -> send(exchange, list);
  }

  private static void send(HttpExchange exchange, byte[] body) throws IOException {
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }

  private String verdict() throws Exception {
    ImageSettings settings =
        ImageSettings.builder()
            .registry(TestEnvelopes.serving(IMAGE, TestEnvelopes.cose(IMAGE, Map.of(), leaf, root)))
            .web(HttpRegistry.builder().attempts(1).build())
            .build();
    String policy =
        verifying(
            "'type':'Notary',"
                + attestors("{'certificates':{'certChain':" + quoted(root.pem()) + "}}"));
    return results(
            compile(settings, policy)
                .evaluate(
                    Request.create(pod("registry.example/app@" + IMAGE)),
                    EvaluationOptions.defaults()
                        .withDeadline(Deadline.after(Duration.ofSeconds(30)))))
        .get(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theAuthorityOrItsResponderAnswersByOcsp(boolean isDelegated) throws Exception {
    if (isDelegated) {
      ocspSigner = "responder";
      save(
          ocspSigner,
          TestCertificates.issue(
              ocspSigner,
              root,
              Instant.now(),
              Duration.ofDays(1),
              List.of(usage(KeyPurposeId.id_kp_OCSPSigning))));
    }
    publish();
    lists.handler = exchange -> reply(exchange, 404, "");
    assertThat(verdict()).startsWith("pass");

    record(true);
    publish();
    lists.handler = exchange -> reply(exchange, 404, "");
    assertThat(verdict()).startsWith("fail").endsWith("is revoked");
  }

  @Test
  void theListDecidesIfTheResponderFailsOrHangs() throws Exception {
    publish();
    responder.handler = exchange -> reply(exchange, 500, "");
    assertThat(verdict()).startsWith("pass");

    record(true);
    publish();
    responder.handler = exchange -> new CountDownLatch(1).await();
    assertThat(verdict()).startsWith("fail").endsWith("is revoked");
  }

  @Test
  void aStrangersAnswersCountForNothing() throws Exception {
    save("sibling", signer(root, Instant.now()));
    save("impostor", authority("root", null));
    ocspSigner = "sibling";
    listSigner = "impostor";
    publish();

    assertThat(verdict())
        .startsWith("error")
        .contains(
            "its reply is not signed for the certificate's issuer",
            "it is not signed by the certificate's issuer");
  }

  @Test
  void aStaleAnswerClearsNothingButStillRevokes() throws Exception {
    Instant later = Instant.now().plus(Duration.ofDays(2));
    Supplier<Boolean> check =
        () ->
            Revocation.isRevoked(
                leaf.certificate(),
                root.certificate(),
                later,
                (address, maxBytes, patience) ->
                    HttpRegistry.create()
                        .get(URI.create(address), maxBytes, Deadline.after(Duration.ofMinutes(1)))
                        .value()
                        .orElse(new byte[1]));
    publish();
    assertThatThrownBy(check::get)
        .hasMessageContainingAll("its reply is not current", "it is not current");

    record(true);
    publish();
    responder.handler = exchange -> reply(exchange, 404, "");
    assertThat(check.get()).isTrue();
  }
}
