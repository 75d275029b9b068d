package dev.pratique.cel.internal.library.kubernetes;

import com.google.common.primitives.Longs;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.internal.value.go.GoText;

/** A range of addresses. The bits after the prefix are kept, as Kubernetes keeps them. */
record Cidr(Ip address, int length) implements OpaqueValue {
  private static final String FAILED =
      "network address parse error during conversion from string: ";

  @Override
  public String typeName() {
    return "net.CIDR";
  }

  static Cidr parse(String text) {
    int slash = text.lastIndexOf('/');
    if (slash < 0) {
      throw malformed(text, "no '/'");
    }
    String address = text.substring(0, slash);
    String problem =
        address.contains("%") ? "IPv6 zones cannot be present in a prefix" : Ip.problem(address);
    if (problem != null) {
      throw malformed(text, problem);
    }
    String digits = text.substring(slash + 1);
    Long length = Longs.tryParse(digits);
    if (length == null || length < 0 || !length.toString().equals(digits)) {
      throw malformed(text, "bad bits after slash: " + GoText.quote(digits));
    }
    if (length > (address.contains(":") ? 128 : Ip.V4)) {
      throw malformed(text, "prefix length out of range");
    }
    try {
      return new Cidr(Ip.ofValid(address, GoText.quote(text)), length.intValue());
    } catch (CelException e) {
      throw new CelException(FAILED + e.getMessage());
    }
  }

  private static CelException malformed(String text, String reason) {
    return new CelException(
        FAILED + FAILED + "netip.ParsePrefix(" + GoText.quote(text) + "): " + reason);
  }

  boolean contains(Ip other) {
    return other.width() == address.width() && other.prefix(length).equals(address.prefix(length));
  }

  boolean contains(Cidr other) {
    return other.length >= length && contains(other.address);
  }

  Cidr masked() {
    return new Cidr(
        new Ip(address.prefix(length).shiftLeft(address.width() - length), address.width()),
        length);
  }

  @Override
  public String toString() {
    return address + "/" + length;
  }
}
