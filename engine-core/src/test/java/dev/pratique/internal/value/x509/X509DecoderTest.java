package dev.pratique.internal.value.x509;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Fixtures;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;

class X509DecoderTest {
  static final String CERTIFICATE =
"""
-----BEGIN CERTIFICATE-----
MIIEWTCCA8KgAwIBAgIURuFBFrdzJrl81OFqJ0Ny75iyFyEwDQYJKoZIhvcNAQEL
BQAwgYUxCzAJBgNVBAYTAk5PMQ0wCwYDVQQIDARPc2xvMRAwDgYDVQQHDAdIYXJi
b3VyMRAwDgYDVQQKDAdFeGFtcGxlMQ0wCwYDVQQLDAREb2NrMRUwEwYDVQQDDAxl
eGFtcGxlLnRlc3QxHTAbBgkqhkiG9w0BCQEWDmFAZXhhbXBsZS50ZXN0MB4XDTI2
MTIyNTEwMTg0NloXDTI3MDEyNDEwMTg0NlowgYUxCzAJBgNVBAYTAk5PMQ0wCwYD
VQQIDARPc2xvMRAwDgYDVQQHDAdIYXJib3VyMRAwDgYDVQQKDAdFeGFtcGxlMQ0w
CwYDVQQLDAREb2NrMRUwEwYDVQQDDAxleGFtcGxlLnRlc3QxHTAbBgkqhkiG9w0B
CQEWDmFAZXhhbXBsZS50ZXN0MIGfMA0GCSqGSIb3DQEBAQUAA4GNADCBiQKBgQDR
A+xkuF3ngHT5AWYb3sd+/+DdY7C5aymY0PoDNxez+BSnX1MjWNGO6lhqRwCvYLUb
4RR3o8xX3cgdZYjgSkMxG1zpvPl6/FJ+iwZ/cY+BVQhU9OPobgvCVMTxWN9N6wkO
PLd5aPJeqtB2iO2sfw+20rrHbWkEcsLsmzs9sJGs3QIDAQABo4IBwjCCAb4wXwYD
VR0RBFgwVoIMZXhhbXBsZS50ZXN0hwQKAAABhxD9AAAAAAAAAAAAAAAAAAABgQ5h
QGV4YW1wbGUudGVzdIYec3BpZmZlOi8vZXhhbXBsZS50ZXN0L25zL2E/eD0xMA4G
A1UdDwEB/wQEAwIChDAiBgNVHSUEGzAZBggrBgEFBQcDAQYIKwYBBQUHAwIGAyoD
BDASBgNVHRMBAf8ECDAGAQH/AgEAMB0GA1UdDgQWBBSdYjqD/thApJXeVT2TgmTY
rF3i0DAfBgNVHSMEGDAWgBSdYjqD/thApJXeVT2TgmTYrF3i0DAoBgNVHR8EITAf
MB2gG6AZhhdodHRwOi8vZXhhbXBsZS50ZXN0L2NybDBYBggrBgEFBQcBAQRMMEow
JAYIKwYBBQUHMAGGGGh0dHA6Ly9leGFtcGxlLnRlc3Qvb2NzcDAiBggrBgEFBQcw
AoYWaHR0cDovL2V4YW1wbGUudGVzdC9jYTATBgNVHSAEDDAKMAgGBmeBDAECATAs
BgNVHR4BAf8EIjAgoBAwDoIMZXhhbXBsZS50ZXN0oQwwCocICgAAAP8AAAAwDAYD
KgMFAQH/BAIFADANBgkqhkiG9w0BAQsFAAOBgQB5F2yMap0sSnrqNn7p0vau4UYx
UuQYIkaZ1zJUJjPMkx45IGZISMwMkOwA3ai3mSpinU5sWFhrfg9zgllCFfya3uDa
HL23GgsPDLbMOWTH9l5w96gzroI8GBR3hPnKGmvAK9CvfNeAXMw/ltRWr2mdJrqZ
W4Nq+kvu0SKJhDUhEQ==
-----END CERTIFICATE-----
""";
  static final String REQUEST =
"""
-----BEGIN CERTIFICATE REQUEST-----
MIICNjCCAZ8CAQAwgYUxCzAJBgNVBAYTAk5PMQ0wCwYDVQQIDARPc2xvMRAwDgYD
VQQHDAdIYXJib3VyMRAwDgYDVQQKDAdFeGFtcGxlMQ0wCwYDVQQLDAREb2NrMRUw
EwYDVQQDDAxleGFtcGxlLnRlc3QxHTAbBgkqhkiG9w0BCQEWDmFAZXhhbXBsZS50
ZXN0MIGfMA0GCSqGSIb3DQEBAQUAA4GNADCBiQKBgQDRA+xkuF3ngHT5AWYb3sd+
/+DdY7C5aymY0PoDNxez+BSnX1MjWNGO6lhqRwCvYLUb4RR3o8xX3cgdZYjgSkMx
G1zpvPl6/FJ+iwZ/cY+BVQhU9OPobgvCVMTxWN9N6wkOPLd5aPJeqtB2iO2sfw+2
0rrHbWkEcsLsmzs9sJGs3QIDAQABoHAwbgYJKoZIhvcNAQkOMWEwXzBNBgNVHREE
RjBEggxleGFtcGxlLnRlc3SHBAoAAAGBDmFAZXhhbXBsZS50ZXN0hh5zcGlmZmU6
Ly9leGFtcGxlLnRlc3QvbnMvYT94PTEwDgYDVR0PAQH/BAQDAgeAMA0GCSqGSIb3
DQEBCwUAA4GBAG8x2ZYxYsUKvDS1wq9NaZdebPOy7OntvsJSEzwVVKrP1hpoy+5w
sIOvrxDLSEhb2LzH3be///UwxWPsSVKMka/kE2lZWxSRLDloOSX4tHUPIim6Og1K
vIm8qVPQWlA37sRStheCeD59rR3z9ZECMKH94Ur/jazWIi+0QfVYpEDy
-----END CERTIFICATE REQUEST-----
""";
  private static final String ELLIPTIC =
"""
-----BEGIN CERTIFICATE-----
MIIBbjCCARWgAwIBAgIUUFeRw9BZX3NL5z4K45tuoN0QIlowCgYIKoZIzj0EAwIw
DTELMAkGA1UEAwwCZWMwHhcNMjYxMjI1MTAxODQ2WhcNMjcwMTI0MTAxODQ2WjAN
MQswCQYDVQQDDAJlYzBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABK+1AiWQvUlz
qZNLSz+rUlS9wTx9srsAnJCkUZqASS5cknWVcGLxgks677HERu4P5RTI5Jl2jk6L
oIMFuO2/u+ejUzBRMB0GA1UdDgQWBBRTTXVXfZe0jyzxTZoHAHCc4fjgcTAfBgNV
HSMEGDAWgBRTTXVXfZe0jyzxTZoHAHCc4fjgcTAPBgNVHRMBAf8EBTADAQH/MAoG
CCqGSM49BAMCA0cAMEQCIDS//PnzwtvJ9iBVwLd7OcfNOMQcjO/+nWAKIN4xZuiZ
AiA5TNox4uDq9JTHkeEGay+TfxX0gDad5k6gTHH/Ehm/yw==
-----END CERTIFICATE-----
""";

  @Test
  void decodesACertificateToGosFields() {
    JsonNode decoded = X509Decoder.decode("a comment\n" + CERTIFICATE.replace("\n", "\r\n"));
    Fixtures.yaml(
            """
        {Version: 3, IsCA: true, MaxPathLenZero: true, KeyUsage: 33, ExtKeyUsage: [1, 2], SignatureAlgorithm: 4,
         NotAfter: "2027-01-24T10:18:46Z", DNSNames: [example.test], IPAddresses: [10.0.0.1, "fd00::1"],
         OCSPServer: ["http://example.test/ocsp"], CRLDistributionPoints: ["http://example.test/crl"],
         ExcludedIPRanges: [{IP: 10.0.0.0, Mask: /wAAAA==}], UnhandledCriticalExtensions: [[1, 2, 3, 5]],
         Policies: [2.23.140.1.2.1], PermittedIPRanges: null}
        """)
        .properties()
        .forEach(
            field ->
                assertThat(decoded.get(field.getKey()))
                    .as(field.getKey())
                    .isEqualTo(field.getValue()));
    assertThat(decoded.at("/Subject/Organization/0").asText()).isEqualTo("Example");
    assertThat(decoded.at("/URIs/0/Path").asText()).isEqualTo("/ns/a");
  }

  @Test
  void decodesARequestForTheSameKey() {
    JsonNode decoded = X509Decoder.decode(REQUEST);
    assertThat(decoded.at("/Subject/CommonName").asText()).isEqualTo("example.test");
    assertThat(decoded.at("/EmailAddresses/0").asText()).isEqualTo("a@example.test");
    assertThat(decoded.get("PublicKey"))
        .isEqualTo(X509Decoder.decode(CERTIFICATE).get("PublicKey"));
  }

  @Test
  void refusesOtherKeysAndOtherText() {
    assertThatThrownBy(() -> X509Decoder.decode(ELLIPTIC))
        .hasMessage("certificate should use rsa algorithm");
    assertThatThrownBy(() -> X509Decoder.decode("text")).hasMessage("failed to decode PEM block");
  }

  @Test
  void damageGivesOnlyEvaluationErrors() {
    byte[] der = Base64.getDecoder().decode(X509Decoder.decode(CERTIFICATE).get("Raw").asText());
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 3_000; i++) {
      byte[] damaged = der.clone();
      damaged[random.nextInt(der.length)] = (byte) random.nextInt();
      try {
        X509Decoder.decode(
            "-----BEGIN CERTIFICATE-----\n"
                + DerValue.base64(damaged)
                + "\n-----END CERTIFICATE-----");
      } catch (EvaluationException expected) {
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }
}
