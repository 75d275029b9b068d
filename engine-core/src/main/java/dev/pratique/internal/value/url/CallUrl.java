package dev.pratique.internal.value.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Joins the path or URL of a call from the policy's own text and other values. Such a value is
 * escaped, and fills no more than the one host label, path segment or query value where the policy
 * put it.
 */
public final class CallUrl {
  private static final CharMatcher LABEL =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.is('-'));
  private static final CharMatcher UNRESERVED = LABEL.or(CharMatcher.anyOf("._~"));
  private static final CharMatcher IN_SEGMENT = UNRESERVED.or(CharMatcher.anyOf(":@"));
  private static final CharMatcher IN_URL = UNRESERVED.or(CharMatcher.anyOf(":/?@[]!$&'()*+,;="));

  private final StringBuilder url = new StringBuilder();
  private final boolean isService;

  private CallUrl(boolean isService) {
    this.isService = isService;
  }

  /**
   * Returns the URL of a service, or a path of the Kubernetes API.
   *
   * @param authored the policy's text before, between and after the values
   * @throws AbortException if a value would change where the call goes
   */
  public static String join(
      List<String> authored, List<String> values, boolean isService, Budget budget) {
    return new CallUrl(isService).join(authored, values, budget);
  }

  private String join(List<String> authored, List<String> values, Budget budget) {
    url.append(authored(authored.get(0)));
    List<Integer> filledSegments = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i);
      budget.grow(3L * value.length());
      budget.spend(url.length() / 64);
      if (!hasReachedPath()) {
        url.append(hostLabel(value, authored.get(i + 1)));
      } else if (url.indexOf("?") >= 0) {
        url.append(escaped(value, UNRESERVED, false));
      } else {
        filledSegments.add(url.length());
        url.append(segment(value));
      }
      url.append(authored(authored.get(i + 1)));
    }
    for (int index : filledSegments) {
      budget.spend(url.length() / 64);
      checkSegment(index);
    }
    // Kyverno's client puts the slash before a path that lacks it.
    return isService || url.indexOf("/") == 0 ? url.toString() : "/" + url;
  }

  private boolean hasReachedPath() {
    if (!isService) {
      return url.length() > 1;
    }
    int scheme = url.indexOf("://");
    return scheme >= 0 && (url.indexOf("/", scheme + 3) >= 0 || url.indexOf("?", scheme) >= 0);
  }

  private String hostLabel(String value, String after) {
    int hostEnd = CharMatcher.anyOf(":/?@").indexIn(after);
    String restOfHost = hostEnd < 0 ? after : after.substring(0, hostEnd);
    int dot = restOfHost.indexOf('.');
    boolean domainFollows =
        dot >= 0 && dot + 1 < restOfHost.length() && Character.isLetter(restOfHost.charAt(dot + 1));
    if (!isService
        || url.indexOf("://") < 0
        || !domainFollows
        || value.isEmpty()
        || !LABEL.matchesAllOf(value)) {
      throw refusal(isService ? "choose the host" : "choose the API");
    }
    return value;
  }

  private String segment(String value) {
    List<String> steps = Splitter.on(CharMatcher.anyOf("/\\")).splitToList(value);
    if (steps.size() == 1) {
      return escaped(value, IN_SEGMENT, false);
    }
    // An `apiVersion` is one value, though it spans two segments.
    boolean isApiVersion =
        "/apis/".contentEquals(url)
            && steps.size() == 2
            && !steps.get(0).isEmpty()
            && steps.get(1).startsWith("v")
            && LABEL.or(CharMatcher.anyOf("./")).matchesAllOf(value);
    if (steps.contains("..") || steps.contains(".") || !(isService || isApiVersion)) {
      throw refusal("add segments to the path");
    }
    return isApiVersion ? value : escaped(value, IN_SEGMENT, false);
  }

  /** An empty name would turn the reading of one resource into a list of all of them. */
  private void checkSegment(int index) {
    int start = url.lastIndexOf("/", index - 1) + 1;
    int end = CharMatcher.anyOf("/?").indexIn(url, index);
    String segment = url.substring(start, end < 0 ? url.length() : end);
    if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
      throw refusal("make a path segment empty, `.` or `..`");
    }
  }

  private static String authored(String text) {
    return escaped(text, IN_URL, true);
  }

  private static String escaped(String text, CharMatcher allowed, boolean keepsEscapes) {
    if (allowed.matchesAllOf(text)) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < bytes.length; i++) {
      char c = (char) (bytes[i] & 0xff);
      boolean isEscape =
          c == '%'
              && i + 2 < bytes.length
              && HexFormat.isHexDigit(bytes[i + 1])
              && HexFormat.isHexDigit(bytes[i + 2]);
      if (allowed.matches(c) || (keepsEscapes && isEscape)) {
        out.append(c);
      } else {
        out.append('%').append(HexFormat.of().withUpperCase().toHexDigits(bytes[i]));
      }
    }
    return out.toString();
  }

  /** The sender of a resource can bring this about, so nothing may turn it into a pass. */
  private static AbortException refusal(String what) {
    return new AbortException("a value that does not come from the policy cannot " + what);
  }
}
