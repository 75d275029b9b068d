package dev.pratique.cel.internal.library.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.internal.value.go.GoText;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/**
 * A URL, split as Go splits it. {@code java.net.URI} refuses much that Go takes, such as spaces in
 * a path or underscores in a host, and a policy has to see the host that a Go client would call.
 *
 * @param path as it was written, with its escapes
 */
record Url(String scheme, String user, String host, String path, String query, String fragment)
    implements OpaqueValue {
  static final String TYPE = "kubernetes.URL";

  private static final CharMatcher LETTER =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z'));
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher SCHEME = LETTER.or(DIGIT).or(CharMatcher.anyOf("+-."));
  private static final CharMatcher UNRESERVED = LETTER.or(DIGIT).or(CharMatcher.anyOf("-_.~"));
  private static final CharMatcher USER = UNRESERVED.or(CharMatcher.anyOf(":!$&'()*+,;=%@"));
  private static final CharMatcher HOST =
      UNRESERVED.or(CharMatcher.anyOf("!$&'()*+,;=:[]<>\"%")).or(CharMatcher.ascii().negate());
  private static final CharMatcher PATH = UNRESERVED.or(CharMatcher.anyOf("$&+,/:;=@"));
  private static final CharMatcher WRITTEN_PATH = PATH.or(CharMatcher.anyOf("!'()*[]%"));

  @Override
  public String typeName() {
    return TYPE;
  }

  @Override
  public int length() {
    return scheme.length()
        + user.length()
        + host.length()
        + path.length()
        + query.length()
        + fragment.length();
  }

  /** Reads an absolute URL or an absolute path; a {@code #} is no separator here. */
  static Url parseRequest(String text) {
    return parse(text, text, "", true);
  }

  static Url parse(String text) {
    int hash = text.indexOf('#');
    return hash < 0
        ? parse(text, text, "", false)
        : parse(text, text.substring(0, hash), text.substring(hash + 1), false);
  }

  private static Url parse(String whole, String text, String fragment, boolean request) {
    try {
      return split(text, unescape(fragment), request);
    } catch (CelException e) {
      throw new CelException("parse " + GoText.quote(whole) + ": " + e.getMessage());
    }
  }

  private static Url split(String text, String fragment, boolean request) {
    require(
        text.chars().noneMatch(c -> c < ' ' || c == 0x7f),
        "net/url: invalid control character in URL");
    require(!text.isEmpty(), "empty url");
    require(!text.startsWith(":"), "missing protocol scheme");
    int colon = SCHEME.negate().indexIn(text);
    boolean hasScheme = colon > 0 && text.charAt(colon) == ':' && LETTER.matches(text.charAt(0));
    String scheme = hasScheme ? Ascii.toLowerCase(text.substring(0, colon)) : "";
    String rest = hasScheme ? text.substring(colon + 1) : text;
    int mark = rest.indexOf('?');
    String query = mark < 0 ? "" : rest.substring(mark + 1);
    rest = mark < 0 ? rest : rest.substring(0, mark);
    if (!rest.startsWith("/")) {
      require(hasScheme || text.equals("*"), "invalid URI for request");
      return new Url(scheme, "", "", rest, query, fragment);
    }
    String authority = "";
    if (rest.startsWith("//") && (hasScheme || (!request && !rest.startsWith("///")))) {
      int slash = rest.indexOf('/', 2);
      authority = rest.substring(2, slash < 0 ? rest.length() : slash);
      rest = slash < 0 ? "" : rest.substring(slash);
    }
    int at = authority.lastIndexOf('@');
    String host = host(authority.substring(at + 1));
    String user = authority.substring(0, Math.max(at, 0));
    require(USER.matchesAllOf(user), "net/url: invalid userinfo");
    unescape(rest);
    return new Url(scheme, unescape(user), host, rest, query, fragment);
  }

  private static String host(String text) {
    boolean bracketed = text.startsWith("[");
    int close = text.lastIndexOf(']');
    require(!bracketed || close >= 0, "missing ']' in host");
    int portStart = bracketed ? close + 1 : text.lastIndexOf(':');
    String port = portStart < 0 ? "" : text.substring(portStart);
    require(
        port.isEmpty() || (port.startsWith(":") && DIGIT.matchesAllOf(port.substring(1))),
        "invalid port " + GoText.quote(port) + " after host");
    int illegal = HOST.negate().indexIn(text);
    if (illegal >= 0) {
      throw new CelException(
          "invalid character "
              + GoText.quote(text.substring(illegal, illegal + 1))
              + " in host name");
    }
    String host = unescape(text);
    // Escapes may stand only for what is not ASCII, and for the percent sign of a zone.
    for (int at = text.indexOf('%'); at >= 0; at = text.indexOf('%', at + 1)) {
      require(
          text.charAt(at + 1) >= '8' || text.startsWith("%25", at),
          "invalid URL escape " + GoText.quote(text.substring(at, at + 3)));
    }
    return host;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new CelException(problem);
    }
  }

  private int portSeparator() {
    int colon = host.lastIndexOf(':');
    return colon >= 0 && DIGIT.matchesAllOf(host.substring(colon + 1)) ? colon : host.length();
  }

  String hostname() {
    String name = host.substring(0, portSeparator());
    return name.startsWith("[") && name.endsWith("]") ? name.substring(1, name.length() - 1) : name;
  }

  String port() {
    return host.substring(Math.min(portSeparator() + 1, host.length()));
  }

  String escapedPath() {
    if (!path.startsWith("/")) {
      return scheme.isEmpty() ? path : "";
    }
    if (WRITTEN_PATH.matchesAllOf(path)) {
      return path;
    }
    StringBuilder escaped = new StringBuilder();
    for (byte b : bytes(path)) {
      escaped.append(
          PATH.matches((char) b)
              ? String.valueOf((char) b)
              : "%" + HexFormat.of().withUpperCase().toHexDigits(b));
    }
    return escaped.toString();
  }

  @CanIgnoreReturnValue
  static String unescape(String text) {
    return new String(bytes(text), UTF_8);
  }

  private static byte[] bytes(String escaped) {
    byte[] in = escaped.getBytes(UTF_8);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int at = 0; at < in.length; at++) {
      if (in[at] != '%') {
        out.write(in[at]);
      } else if (at + 2 < in.length
          && HexFormat.isHexDigit(in[at + 1])
          && HexFormat.isHexDigit(in[at + 2])) {
        out.write(HexFormat.fromHexDigit(in[at + 1]) * 16 + HexFormat.fromHexDigit(in[at + 2]));
        at += 2;
      } else {
        throw new CelException(
            "invalid URL escape "
                + GoText.quote(new String(in, at, Math.min(3, in.length - at), UTF_8)));
      }
    }
    return out.toByteArray();
  }
}
