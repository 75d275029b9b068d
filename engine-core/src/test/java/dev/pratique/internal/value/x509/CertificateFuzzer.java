package dev.pratique.internal.value.x509;

import dev.pratique.internal.value.budget.EvaluationException;
import java.util.Base64;
import java.util.List;

/** Decodes DER as a certificate and as a request. What is neither is refused in our own words. */
public final class CertificateFuzzer {
  private CertificateFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String base64 = Base64.getEncoder().encodeToString(input);
    for (String label : List.of("CERTIFICATE", "CERTIFICATE REQUEST")) {
      try {
        X509Decoder.decode(
            "-----BEGIN " + label + "-----\n" + base64 + "\n-----END " + label + "-----");
      } catch (EvaluationException e) {
        if (e.getMessage().isEmpty()) {
          throw new AssertionError("a refusal has no reason", e);
        }
      }
    }
  }
}
