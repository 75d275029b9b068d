package dev.pratique.internal.value.x509;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.net.InetAddresses;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** Decodes distinguished names and alternative names. An empty list is null, as in Go. */
final class DistinguishedNames {
  static final int EMAIL = 1;
  static final int DNS = 2;
  static final int URL = 6;
  static final int ADDRESS = 7;

  private static final Map<String, String> LISTS =
      Map.of(
          "2.5.4.6",
          "Country",
          "2.5.4.7",
          "Locality",
          "2.5.4.8",
          "Province",
          "2.5.4.9",
          "StreetAddress",
          "2.5.4.10",
          "Organization",
          "2.5.4.11",
          "OrganizationalUnit",
          "2.5.4.17",
          "PostalCode");

  private DistinguishedNames() {}

  static JsonNode distinguished(DerValue name) {
    ObjectNode out =
        Json.object()
            .put("CommonName", "")
            .put("SerialNumber", "")
            .putNull("Names")
            .putNull("ExtraNames");
    new TreeSet<>(LISTS.values()).forEach(out::putNull);
    for (DerValue set : name.children()) {
      for (DerValue attribute : set.children()) {
        String type = attribute.child(0).identifier();
        String value = attribute.child(1).text();
        append(
            out, "Names", Json.object().put("Value", value).set("Type", attribute.child(0).arcs()));
        String list = LISTS.get(type);
        if (list != null) {
          append(out, list, TextNode.valueOf(value));
        } else if (type.equals("2.5.4.3") || type.equals("2.5.4.5")) {
          out.put(type.endsWith("3") ? "CommonName" : "SerialNumber", value);
        }
      }
    }
    return out;
  }

  static void alternative(DerValue names, ObjectNode out) {
    for (DerValue name : names.children()) {
      switch (name.choice()) {
        case EMAIL -> append(out, "EmailAddresses", TextNode.valueOf(name.text()));
        case DNS -> append(out, "DNSNames", TextNode.valueOf(name.text()));
        case URL -> append(out, "URIs", url(name.text()));
        case ADDRESS -> append(out, "IPAddresses", TextNode.valueOf(address(name.content())));
        default -> {}
      }
    }
  }

  /** Adds name constraints to the fields that start with {@code Permitted} or {@code Excluded}. */
  static void constraints(List<DerValue> subtrees, String prefix, ObjectNode out) {
    for (DerValue subtree : subtrees) {
      DerValue name = subtree.child(0);
      switch (name.choice()) {
        case EMAIL -> append(out, prefix + "EmailAddresses", TextNode.valueOf(name.text()));
        case DNS -> append(out, prefix + "DNSDomains", TextNode.valueOf(name.text()));
        case URL -> append(out, prefix + "URIDomains", TextNode.valueOf(name.text()));
        case ADDRESS -> {
          byte[] both = name.content();
          int half = both.length / 2;
          append(
              out,
              prefix + "IPRanges",
              Json.object()
                  .put("IP", address(Arrays.copyOf(both, half)))
                  .put("Mask", DerValue.base64(Arrays.copyOfRange(both, half, both.length))));
        }
        default -> {}
      }
    }
  }

  static void append(ObjectNode out, String field, JsonNode element) {
    (out.get(field) instanceof ArrayNode list ? list : out.putArray(field)).add(element);
  }

  private static String address(byte[] bytes) {
    try {
      return InetAddresses.toAddrString(InetAddress.getByAddress(bytes));
    } catch (UnknownHostException e) {
      throw new EvaluationException("x509: cannot parse IP address of length " + bytes.length);
    }
  }

  private static JsonNode url(String text) {
    URI url;
    try {
      url = new URI(text);
    } catch (URISyntaxException e) {
      throw new EvaluationException("x509: cannot parse URI " + GoText.quote(text));
    }
    String authority = requireNonNullElse(url.getAuthority(), "");
    ObjectNode out = Json.object();
    out.put("Scheme", requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT));
    out.put("Opaque", url.isOpaque() ? url.getRawSchemeSpecificPart() : "");
    out.set("User", authority.contains("@") ? Json.object() : null);
    out.put("Host", authority.substring(authority.lastIndexOf('@') + 1));
    out.put("Path", requireNonNullElse(url.getPath(), ""));
    out.put("RawQuery", requireNonNullElse(url.getRawQuery(), ""));
    out.put("Fragment", requireNonNullElse(url.getFragment(), ""));
    out.put("ForceQuery", "".equals(url.getRawQuery()));
    out.put("OmitHost", url.isAbsolute() && !url.isOpaque() && !text.contains("://"));
    return out.put("RawPath", "").put("RawFragment", "");
  }
}
