package dev.pratique.internal.value.x509;

import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.stream.Stream;

/** Decodes the extensions of a certificate or request. */
final class Extensions {
  private static final String ALTERNATIVE_NAMES = "2.5.29.17";
  private static final String OCSP = "1.3.6.1.5.5.7.48.1";
  private static final String ISSUERS = "1.3.6.1.5.5.7.48.2";
  private static final int KEY_USAGE_BITS = 9;

  // In the order of Go's constants.
  private static final List<String> PURPOSES =
      List.of(
          "2.5.29.37.0",
          "1.3.6.1.5.5.7.3.1",
          "1.3.6.1.5.5.7.3.2",
          "1.3.6.1.5.5.7.3.3",
          "1.3.6.1.5.5.7.3.4",
          "1.3.6.1.5.5.7.3.5",
          "1.3.6.1.5.5.7.3.6",
          "1.3.6.1.5.5.7.3.7",
          "1.3.6.1.5.5.7.3.8",
          "1.3.6.1.5.5.7.3.9",
          "1.3.6.1.4.1.311.10.3.3",
          "2.16.840.1.113730.4.1",
          "1.3.6.1.4.1.311.2.1.22",
          "1.3.6.1.4.1.311.61.1.1");

  private Extensions() {}

  static void ofRequest(List<DerValue> extensions, ObjectNode out) {
    Stream.of("Extensions", "ExtraExtensions", "DNSNames", "EmailAddresses", "IPAddresses", "URIs")
        .forEach(out::putNull);
    for (DerValue extension : extensions) {
      ObjectNode listed = Json.object().set("Id", extension.child(0).arcs());
      listed
          .put("Critical", extension.child(1).isTrue())
          .put("Value", DerValue.base64(extension.lastChild().content()));
      DistinguishedNames.append(out, "Extensions", listed);
      if (extension.child(0).identifier().equals(ALTERNATIVE_NAMES)) {
        DistinguishedNames.alternative(value(extension), out);
      }
    }
  }

  static void ofCertificate(List<DerValue> extensions, ObjectNode out) {
    ofRequest(extensions, out);
    Stream.of(
            "AuthorityKeyId",
            "SubjectKeyId",
            "CRLDistributionPoints",
            "ExtKeyUsage",
            "UnknownExtKeyUsage",
            "IssuingCertificateURL",
            "OCSPServer",
            "Policies",
            "PolicyIdentifiers",
            "PolicyMappings",
            "UnhandledCriticalExtensions")
        .forEach(out::putNull);
    for (String names : List.of("DNSDomains", "EmailAddresses", "IPRanges", "URIDomains")) {
      out.putNull("Permitted" + names).putNull("Excluded" + names);
    }
    for (String count :
        List.of(
            "MaxPathLen", "InhibitAnyPolicy", "InhibitPolicyMapping", "RequireExplicitPolicy")) {
      out.put(count, 0).put(count + "Zero", false);
    }
    out.put("KeyUsage", 0)
        .put("BasicConstraintsValid", false)
        .put("IsCA", false)
        .put("PermittedDNSDomainsCritical", false);
    for (DerValue extension : extensions) {
      if (!decode(extension, out) && extension.child(1).isTrue()) {
        DistinguishedNames.append(out, "UnhandledCriticalExtensions", extension.child(0).arcs());
      }
    }
  }

  /** Returns whether the extension is one that Go knows. */
  private static boolean decode(DerValue extension, ObjectNode out) {
    switch (extension.child(0).identifier()) {
      case ALTERNATIVE_NAMES -> {}
      case "2.5.29.14" -> out.put("SubjectKeyId", DerValue.base64(value(extension).content()));
      case "2.5.29.15" -> out.put("KeyUsage", keyUsage(value(extension).bits()));
      case "2.5.29.19" -> basicConstraints(value(extension), out);
      case "2.5.29.30" -> {
        out.put("PermittedDNSDomainsCritical", extension.child(1).isTrue());
        DistinguishedNames.constraints(value(extension).tagged(0), "Permitted", out);
        DistinguishedNames.constraints(value(extension).tagged(1), "Excluded", out);
      }
      case "2.5.29.31" ->
          value(extension).children().forEach(point -> distributionPoint(point, out));
      case "2.5.29.32" -> {
        for (DerValue policy : value(extension).children()) {
          DistinguishedNames.append(
              out, "Policies", TextNode.valueOf(policy.child(0).identifier()));
          DistinguishedNames.append(out, "PolicyIdentifiers", policy.child(0).arcs());
        }
      }
      case "2.5.29.33" -> {
        for (DerValue mapping : value(extension).children()) {
          DistinguishedNames.append(
              out,
              "PolicyMappings",
              Json.object()
                  .put("IssuerDomainPolicy", mapping.child(0).identifier())
                  .put("SubjectDomainPolicy", mapping.child(1).identifier()));
        }
      }
      case "2.5.29.35" ->
          value(extension).children().stream()
              .filter(part -> part.choice() == 0)
              .forEach(id -> out.put("AuthorityKeyId", DerValue.base64(id.content())));
      case "2.5.29.36" ->
          value(extension)
              .children()
              .forEach(
                  part ->
                      count(
                          part.choice() == 0 ? "RequireExplicitPolicy" : "InhibitPolicyMapping",
                          part,
                          out));
      case "2.5.29.37" -> value(extension).children().forEach(purpose -> purpose(purpose, out));
      case "2.5.29.54" -> count("InhibitAnyPolicy", value(extension), out);
      case "1.3.6.1.5.5.7.1.1" ->
          value(extension).children().forEach(access -> access(access, out));
      default -> {
        return false;
      }
    }
    return true;
  }

  private static DerValue value(DerValue extension) {
    return DerValue.of(extension.lastChild().content());
  }

  private static int keyUsage(byte[] bits) {
    int usage = 0;
    for (int i = 0; i < KEY_USAGE_BITS && i / 8 < bits.length; i++) {
      usage |= ((bits[i / 8] >> (7 - i % 8)) & 1) << i;
    }
    return usage;
  }

  private static void basicConstraints(DerValue constraints, ObjectNode out) {
    out.put("BasicConstraintsValid", true).put("MaxPathLen", -1);
    for (DerValue part : constraints.children()) {
      if (part.tag() == DerValue.INTEGER) {
        count("MaxPathLen", part, out);
      } else {
        out.put("IsCA", part.isTrue());
      }
    }
  }

  private static void count(String field, DerValue number, ObjectNode out) {
    out.put(field, number.integer().intValue()).put(field + "Zero", number.integer().signum() == 0);
  }

  private static void distributionPoint(DerValue point, ObjectNode out) {
    for (DerValue fullName : point.tagged(0)) {
      for (DerValue name : fullName.children()) {
        if (name.choice() == DistinguishedNames.URL) {
          DistinguishedNames.append(out, "CRLDistributionPoints", TextNode.valueOf(name.text()));
        }
      }
    }
  }

  private static void purpose(DerValue purpose, ObjectNode out) {
    int known = PURPOSES.indexOf(purpose.identifier());
    DistinguishedNames.append(
        out,
        known < 0 ? "UnknownExtKeyUsage" : "ExtKeyUsage",
        known < 0 ? purpose.arcs() : IntNode.valueOf(known));
  }

  private static void access(DerValue access, ObjectNode out) {
    String method = access.child(0).identifier();
    if (access.child(1).choice() == DistinguishedNames.URL
        && (method.equals(OCSP) || method.equals(ISSUERS))) {
      DistinguishedNames.append(
          out,
          method.equals(OCSP) ? "OCSPServer" : "IssuingCertificateURL",
          TextNode.valueOf(access.child(1).text()));
    }
  }
}
