package dev.pratique.cel.internal.library.kubernetes;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.internal.value.go.GoText;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * An IP address of 32 or 128 bits. Kubernetes refuses zones, and IPv4 addresses mapped into IPv6.
 */
record Ip(BigInteger bits, int width) implements OpaqueValue {
  static final int V4 = 32;
  private static final int V6 = 128;
  private static final CharMatcher NOT_HEX = CharMatcher.noneOf("0123456789abcdefABCDEF");
  private static final CharMatcher ALPHABET = CharMatcher.anyOf("0123456789abcdefABCDEF.:");

  @Override
  public String typeName() {
    return "net.IP";
  }

  static Ip parse(String text) {
    String quoted = GoText.quote(text);
    int zone = text.indexOf('%');
    String address = zone > 0 && text.contains(":") ? text.substring(0, zone) : text;
    String problem = problem(address);
    if (problem != null) {
      throw new CelException(
          "IP Address " + quoted + " parse error during conversion from string: " + problem);
    }
    if (zone >= 0) {
      throw new CelException("IP address " + quoted + " with zone value is not allowed");
    }
    return ofValid(text, quoted);
  }

  static Ip ofValid(String address, String quoted) {
    InetAddress parsed = InetAddresses.forString(address);
    if (parsed instanceof Inet4Address && address.contains(":")) {
      throw new CelException("IPv4-mapped IPv6 address " + quoted + " is not allowed");
    }
    return new Ip(InetAddresses.toBigInteger(parsed), parsed instanceof Inet4Address ? V4 : V6);
  }

  /** Returns why the text is no address, or null if it is one. */
  static @Nullable String problem(String text) {
    boolean longGroup =
        Splitter.on(':')
            .splitToStream(text)
            .anyMatch(group -> group.length() > 4 && !group.contains("."));
    if (ALPHABET.matchesAllOf(text) && !longGroup && InetAddresses.isInetAddress(text)) {
      return null;
    }
    int separator = CharMatcher.anyOf(".:").indexIn(text);
    String reason =
        separator < 0
            ? "unable to parse IP"
            : text.charAt(separator) == '.' ? v4Problem(text) : v6Problem(text);
    return "ParseAddr(" + GoText.quote(text) + "): " + reason;
  }

  private static String v6Problem(String text) {
    boolean isShortened = text.startsWith("::");
    int at = isShortened ? 2 : 0;
    int groups = 0;
    while (groups < 8 && at < text.length()) {
      int end = NOT_HEX.indexIn(text + " ", at);
      if (end == at || end - at > 4) {
        return (end == at
                ? "each colon-separated field must have at least one digit"
                : "each group must have 4 or less digits")
            + rest(text, at);
      }
      if (text.startsWith(".", end)) {
        return groups > 6 || (groups < 6 && !isShortened)
            ? "embedded IPv4 address must replace the final 2 fields of the address"
                + rest(text, at)
            : v4Problem(text.substring(at));
      }
      groups++;
      if (end < text.length() && text.charAt(end) != ':') {
        return "unexpected character, want colon" + rest(text, end);
      }
      if (end == text.length() - 1) {
        return "colon must be followed by more characters" + rest(text, end);
      }
      boolean shortens = text.startsWith("::", end);
      if (shortens && isShortened) {
        return "multiple :: in address" + rest(text, end + 1);
      }
      isShortened |= shortens;
      at = end + (shortens ? 2 : 1);
    }
    if (at < text.length()) {
      return "trailing garbage after address" + rest(text, at);
    }
    return groups < 8
        ? "address string too short"
        : "the :: must expand to at least one field of zeros";
  }

  private static String rest(String text, int from) {
    return " (at " + GoText.quote(text.substring(from)) + ")";
  }

  private static String v4Problem(String text) {
    int dots = 0;
    int value = -1;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '.') {
        if (value < 0 || at == text.length() - 1) {
          return "IPv4 field must have at least one digit" + rest(text, at);
        }
        if (++dots > 3) {
          return "IPv4 address too long";
        }
        value = -1;
      } else if (c < '0' || c > '9') {
        return "unexpected character" + rest(text, at);
      } else if (value == 0) {
        return "IPv4 field has octet with leading zero";
      } else {
        value = Math.max(value, 0) * 10 + c - '0';
        if (value > 255) {
          return "IPv4 field has value >255";
        }
      }
    }
    return "IPv4 address too short";
  }

  BigInteger prefix(int length) {
    return bits.shiftRight(width - length);
  }

  private int top(int length) {
    return prefix(length).intValue();
  }

  boolean isLoopback() {
    return width == V4 ? top(8) == 127 : bits.equals(BigInteger.ONE);
  }

  boolean isLinkLocalMulticast() {
    return width == V4 ? top(24) == 0xe00000 : (top(16) & 0xff0f) == 0xff02;
  }

  boolean isLinkLocalUnicast() {
    return width == V4 ? top(16) == 0xa9fe : (top(16) & 0xffc0) == 0xfe80;
  }

  boolean isGlobalUnicast() {
    boolean toMany = width == V4 ? top(4) == 0xe || bits.bitCount() == V4 : top(8) == 0xff;
    return bits.signum() != 0 && !toMany && !isLoopback() && !isLinkLocalUnicast();
  }

  @Override
  public String toString() {
    return InetAddresses.toAddrString(
        width == V4
            ? InetAddresses.fromIPv4BigInteger(bits)
            : InetAddresses.fromIPv6BigInteger(bits));
  }
}
