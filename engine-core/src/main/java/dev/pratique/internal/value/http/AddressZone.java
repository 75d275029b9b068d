package dev.pratique.internal.value.http;

import com.google.common.net.InetAddresses;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How far inside the host's own network an address lies, from the outside in. */
public enum AddressZone {
  PUBLIC,
  PRIVATE,
  LOOPBACK,
  /** Link-local addresses, and the others at which clouds hand out a machine's credentials. */
  METADATA;

  private static final Set<InetAddress> METADATA_SERVICES =
      Stream.of(
              "100.100.100.200",
              "168.63.129.16",
              "192.0.0.192",
              "fd00:ec2::254",
              "fd00:ec2::23",
              "fd20:ce::254")
          .map(InetAddresses::forString)
          .collect(Collectors.toUnmodifiableSet());
  private static final byte[] NAT64_PREFIX = {
    0, 0x64, (byte) 0xff, (byte) 0x9b, 0, 0, 0, 0, 0, 0, 0, 0
  };

  public static AddressZone of(InetAddress written) {
    InetAddress address = embeddedIpv4(written);
    if (address.isLinkLocalAddress() || METADATA_SERVICES.contains(address)) {
      return METADATA;
    }
    if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
      return LOOPBACK;
    }
    return address.isSiteLocalAddress() || address.isMulticastAddress() || isReserved(address)
        ? PRIVATE
        : PUBLIC;
  }

  private static InetAddress embeddedIpv4(InetAddress address) {
    if (!(address instanceof Inet6Address six)) {
      return address;
    }
    byte[] bytes = six.getAddress();
    if (Arrays.equals(bytes, 0, 12, NAT64_PREFIX, 0, 12)) {
      return InetAddresses.fromInteger(ByteBuffer.wrap(bytes).getInt(12));
    }
    return InetAddresses.hasEmbeddedIPv4ClientAddress(six)
        ? InetAddresses.getEmbeddedIPv4ClientAddress(six)
        : address;
  }

  /** Ranges that the internet does not route, which clusters use for their Pods and Services. */
  private static boolean isReserved(InetAddress address) {
    int first = Byte.toUnsignedInt(address.getAddress()[0]);
    int second = Byte.toUnsignedInt(address.getAddress()[1]);
    if (address instanceof Inet6Address) {
      return (first & 0xfe) == 0xfc;
    }
    return first == 0
        || first >= 240
        || (first == 100 && (second & 0xc0) == 64)
        || (first == 198 && (second & 0xfe) == 18);
  }
}
