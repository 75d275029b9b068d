package dev.pratique.cel.internal.library.kyverno;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.Evaluations;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class KyvernoLibraryTest {
  private static final String CERTIFICATE =
      """
      -----BEGIN CERTIFICATE-----
      MIICKzCCAZSgAwIBAgICEJIwDQYJKoZIhvcNAQELBQAwITENMAsGA1UEAwwEdGVz
      dDEQMA4GA1UECgwHRXhhbXBsZTAeFw0yNjEyMjUxMDI5NDZaFw0zNjEyMjIxMDI5
      NDZaMCExDTALBgNVBAMMBHRlc3QxEDAOBgNVBAoMB0V4YW1wbGUwgZ8wDQYJKoZI
      hvcNAQEBBQADgY0AMIGJAoGBAM5mcaNoO/OV5hWvn3qAxQBaVfEfpGOthNR0hswz
      Aqk4BfKzyYneOGZ+NzqGEoYcPWdDSKp3LSijvmYPaIayf1YukOCSJHdJk/dC5QwL
      kKFXfX+DGhghAGC2YKpC7VWVtjf2HIv/4hHJT1wkH+9+iiyvL6VmFTSNrA5TUe7B
      xugrAgMBAAGjcjBwMB0GA1UdDgQWBBQoxALYITeCQHsTSyH7qwklD2IMwjAfBgNV
      HSMEGDAWgBQoxALYITeCQHsTSyH7qwklD2IMwjAPBgNVHRMBAf8EBTADAQH/MB0G
      A1UdEQQWMBSCDGV4YW1wbGUudGVzdIcEfwAAATANBgkqhkiG9w0BAQsFAAOBgQAy
      iJBJS5pYzJ9NPDu7Hodzv+g2l11i2/uejQQK4VUXuQY9khA95Yp7MUh+kusTkj1M
      DNtrR/Djp1uPzrydyi+VtB7wapS4QOCC7OsMEEDij1sbf8SdQvTxq5eUOuOelC8Z
      pYoX9O/DZ+PeHSngS+ez7WwdUiAzeegRxcL6FIFMzA==
      -----END CERTIFICATE-----
      """;

  @Test
  void kyvernosOrValueTakesAnyTypesAndAlwaysEvaluatesItsArgument() {
    CelEnvironment kyverno = Evaluations.ENVIRONMENT.withLibrary(new KyvernoOrValue());
    JsonNode object = Evaluations.json("{'a': 1}");
    Function<String, Object> evaluate =
        text ->
            kyverno
                .compile(text)
                .orElseThrow()
                .evaluate(Evaluations.activation(object, Limits.defaults()));

    assertThat(evaluate.apply("'a'.orValue(1)")).isEqualTo("a");
    assertThat(evaluate.apply("object.?b.orValue(object.a)")).isEqualTo(1L);
    assertThatThrownBy(() -> evaluate.apply("object.?a.orValue(object.b)"))
        .hasMessage("no such key: b");
    assertThat(Evaluations.evaluate("object.?a.orValue(object.b)", object)).isEqualTo(1L);
  }

  @Test
  void randomTextFitsThePatternAndComesFromTheHost() {
    Object first =
        Evaluations.evaluate("[random(), random('[a-c]{20}'), random('[a-c]{20}')]", Json.object());
    List<?> texts = (List<?>) first;
    assertThat((String) texts.get(0)).matches("[0-9a-z]{8}");
    assertThat((String) texts.get(1)).matches("[a-c]{20}").isNotEqualTo(texts.get(2));
    assertThat(
            Evaluations.evaluate(
                "[random(), random('[a-c]{20}'), random('[a-c]{20}')]", Json.object()))
        .isEqualTo(first);
    assertThat(Evaluations.outcome("random('(')", Json.object()))
        .isEqualTo("error: error parsing regexp: missing closing ): `(`");
  }

  @Test
  void decodesACertificate() {
    JsonNode object = Json.object().put("pem", CERTIFICATE);
    assertThat(
            Evaluations.outcome(
                "cel.bind(c, x509.decode(object.pem), [c.Issuer.CommonName, c.Subject.Organization, c.DNSNames, c.SerialNumber + 0.5, c.IsCA, timestamp(c.NotAfter).getFullYear()])",
                object))
        .isEqualTo("[\"test\",[\"Example\"],[\"example.test\"],4242.5,true,2036]");
    assertThat(Evaluations.outcome("x509.decode('x')", object))
        .isEqualTo("error: failed to decode PEM block");
  }
}
