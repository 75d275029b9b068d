package dev.pratique.cel.internal.library.kubernetes;

import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import java.util.List;

/** The functions on IP addresses and CIDR ranges. */
final class Networks {
  private static final String TEST = "net.IP -> bool";

  private Networks() {}

  static void declare(String name, Overloads overloads) {
    switch (name) {
      case "ip" -> {
        overloads.function("string -> net.IP", call -> Ip.parse(call.string(0)));
        overloads.method("net.CIDR -> net.IP", call -> cidr(call.get(0)).address());
      }
      case "isIP" ->
          overloads.function(
              "string -> bool", call -> CelException.isAvoidedBy(() -> Ip.parse(call.string(0))));
      case "ip.isCanonical" ->
          overloads.function(
              "string -> bool", call -> Ip.parse(call.string(0)).toString().equals(call.string(0)));
      case "family" ->
          overloads.method("net.IP -> int", call -> ip(call.get(0)).width() == Ip.V4 ? 4L : 6L);
      case "isUnspecified" -> overloads.method(TEST, call -> ip(call.get(0)).bits().signum() == 0);
      case "isLoopback" -> overloads.method(TEST, call -> ip(call.get(0)).isLoopback());
      case "isLinkLocalMulticast" ->
          overloads.method(TEST, call -> ip(call.get(0)).isLinkLocalMulticast());
      case "isLinkLocalUnicast" ->
          overloads.method(TEST, call -> ip(call.get(0)).isLinkLocalUnicast());
      case "isGlobalUnicast" -> overloads.method(TEST, call -> ip(call.get(0)).isGlobalUnicast());
      case "cidr" -> overloads.function("string -> net.CIDR", call -> cidr(call.get(0)));
      case "isCIDR" ->
          overloads.function(
              "string -> bool", call -> CelException.isAvoidedBy(() -> cidr(call.get(0))));
      case "containsIP" ->
          overloads.methods(
              List.of("net.IP", "string"),
              "net.CIDR, # -> bool",
              call -> cidr(call.get(0)).contains(candidate(call.get(1))));
      case "containsCIDR" ->
          overloads.methods(
              List.of("net.CIDR", "string"),
              "net.CIDR, # -> bool",
              call -> cidr(call.get(0)).contains(cidr(call.get(1))));
      case "masked" -> overloads.method("net.CIDR -> net.CIDR", call -> cidr(call.get(0)).masked());
      case "prefixLength" ->
          overloads.method("net.CIDR -> int", call -> (long) cidr(call.get(0)).length());
      default -> {}
    }
  }

  private static Ip ip(Object value) {
    return (Ip) value;
  }

  // Kubernetes reports a malformed address as a missing overload here.
  private static Ip candidate(Object value) {
    try {
      return value instanceof String text ? Ip.parse(text) : ip(value);
    } catch (CelException e) {
      throw CelException.noSuchOverload();
    }
  }

  private static Cidr cidr(Object value) {
    return value instanceof String text ? Cidr.parse(text) : (Cidr) value;
  }
}
