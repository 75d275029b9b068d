package dev.pratique.internal.value.x509;

import dev.pratique.testing.Seeds;
import java.io.IOException;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CertificateSeedsTest {
  @Test
  void theFuzzTargetHoldsOnItsSeeds() throws IOException {
    Seeds.run(
        CertificateFuzzer.class,
        CertificateFuzzer::fuzzerTestOneInput,
        Stream.of(X509DecoderTest.CERTIFICATE, X509DecoderTest.REQUEST)
            .map(pem -> Base64.getMimeDecoder().decode(pem.replaceAll("(?m)^-.*", "")))
            .toList());
  }
}
