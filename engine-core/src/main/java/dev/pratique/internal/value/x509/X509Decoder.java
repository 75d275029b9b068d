package dev.pratique.internal.value.x509;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.io.BaseEncoding;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a certificate or request the fields and encodings of Go's {@code crypto/x509} types, which
 * are what policies name. Nothing is verified.
 */
public final class X509Decoder {
  private static final String RSA = "1.2.840.113549.1.1.1";
  private static final String RSA_PSS = "1.2.840.113549.1.1.10";
  private static final String EXTENSION_REQUEST = "1.2.840.113549.1.9.14";
  // The JDK reads no certificate request, and refuses some certificates that Go reads.
  private static final Pattern PEM_BLOCK =
      Pattern.compile("(?m)^-----BEGIN ([^-]+)-----([^-]*)^-----END [^-]+-----");

  private X509Decoder() {}

  /** Decodes the first PEM block; throws {@link EvaluationException} if that fails. */
  public static JsonNode decode(String pem) {
    Matcher block = PEM_BLOCK.matcher(pem);
    String base64 = block.find() ? CharMatcher.whitespace().removeFrom(block.group(2)) : null;
    if (base64 == null || !BaseEncoding.base64().canDecode(base64)) {
      throw new EvaluationException("failed to decode PEM block");
    }
    byte[] der = BaseEncoding.base64().decode(base64);
    return switch (block.group(1)) {
      case "CERTIFICATE" -> certificate(DerValue.of(der));
      case "CERTIFICATE REQUEST" -> request(DerValue.of(der));
      default ->
          throw new EvaluationException(
              "PEM block neither contains a CERTIFICATE or CERTIFICATE REQUEST");
    };
  }

  private static JsonNode certificate(DerValue whole) {
    DerValue body = whole.child(0);
    boolean hasVersion = body.child(0).choice() == 0;
    int serial = hasVersion ? 1 : 0;
    DerValue issuer = body.child(serial + 2);
    DerValue validity = body.child(serial + 3);
    ObjectNode out = signed(whole, body.child(serial + 4), body.child(serial + 5));
    out.put("RawTBSCertificate", body.encodedInBase64());
    out.put("Version", hasVersion ? body.child(0).child(0).integer().intValue() + 1 : 1);
    BigInteger number = body.child(serial).integer();
    DerValue.require(number.bitLength() < 1000);
    out.set(
        "SerialNumber",
        number.bitLength() <= 53
            ? Json.number(number.longValue())
            : DoubleNode.valueOf(number.doubleValue()));
    out.put("RawIssuer", issuer.encodedInBase64());
    out.set("Issuer", DistinguishedNames.distinguished(issuer));
    out.put("NotBefore", validity.child(0).time());
    out.put("NotAfter", validity.child(1).time());
    Extensions.ofCertificate(
        body.tagged(3).stream().flatMap(list -> list.children().stream()).toList(), out);
    return out;
  }

  private static JsonNode request(DerValue whole) {
    DerValue body = whole.child(0);
    ObjectNode out = signed(whole, body.child(1), body.child(2));
    out.put("RawTBSCertificateRequest", body.encodedInBase64());
    out.put("Version", body.child(0).integer().intValue());
    out.putNull("Attributes");
    List<DerValue> extensions = new ArrayList<>();
    for (DerValue attribute : body.tagged(0)) {
      if (attribute.child(0).identifier().equals(EXTENSION_REQUEST)) {
        ObjectNode listed = Json.object().set("Type", attribute.child(0).arcs());
        ArrayNode values = listed.putArray("Value").addArray();
        for (DerValue extension : attribute.child(1).child(0).children()) {
          DerValue second = extension.child(1);
          ObjectNode value = values.addObject().set("Type", extension.child(0).arcs());
          value.set(
              "Value",
              second.tag() == DerValue.BOOLEAN
                  ? BooleanNode.valueOf(second.isTrue())
                  : TextNode.valueOf(DerValue.base64(second.content())));
          extensions.add(extension);
        }
        DistinguishedNames.append(out, "Attributes", listed);
      }
    }
    Extensions.ofRequest(extensions, out);
    return out;
  }

  private static ObjectNode signed(DerValue whole, DerValue subject, DerValue keyInfo) {
    if (!keyInfo.child(0).child(0).identifier().equals(RSA)) {
      throw new EvaluationException("certificate should use rsa algorithm");
    }
    DerValue key = DerValue.of(keyInfo.child(1).bits());
    ObjectNode out = Json.object();
    out.put("Raw", whole.encodedInBase64());
    out.put("RawSubjectPublicKeyInfo", keyInfo.encodedInBase64());
    out.put("RawSubject", subject.encodedInBase64());
    out.set("Subject", DistinguishedNames.distinguished(subject));
    out.put("Signature", DerValue.base64(whole.child(2).bits()));
    out.put("SignatureAlgorithm", signatureAlgorithm(whole.child(1)));
    out.put("PublicKeyAlgorithm", 1);
    out.putObject("PublicKey")
        .put("N", key.child(0).integer().toString())
        .set("E", Json.number(key.child(1).integer().longValue()));
    return out;
  }

  /** Returns the number of Go's constant for the algorithm; 0 if it has none. */
  private static int signatureAlgorithm(DerValue algorithm) {
    String identifier = algorithm.child(0).identifier();
    if (identifier.equals(RSA_PSS)) {
      List<DerValue> hash = algorithm.child(1).tagged(0);
      identifier = hash.isEmpty() ? "" : hash.get(0).child(0).identifier();
    }
    return switch (identifier) {
      case "1.2.840.113549.1.1.4" -> 2;
      case "1.2.840.113549.1.1.5", "1.3.14.3.2.29" -> 3;
      case "1.2.840.113549.1.1.11" -> 4;
      case "1.2.840.113549.1.1.12" -> 5;
      case "1.2.840.113549.1.1.13" -> 6;
      case "1.2.840.10040.4.3" -> 7;
      case "2.16.840.1.101.3.4.3.2" -> 8;
      case "1.2.840.10045.4.1" -> 9;
      case "1.2.840.10045.4.3.2" -> 10;
      case "1.2.840.10045.4.3.3" -> 11;
      case "1.2.840.10045.4.3.4" -> 12;
      case "2.16.840.1.101.3.4.2.1" -> 13;
      case "2.16.840.1.101.3.4.2.2" -> 14;
      case "2.16.840.1.101.3.4.2.3" -> 15;
      case "1.3.101.112" -> 16;
      default -> 0;
    };
  }
}
