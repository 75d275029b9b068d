package dev.pratique.internal.value.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only classifies addresses; nothing is contacted. */
class AddressZoneTest {
  @ParameterizedTest
  @CsvSource({
    "203.0.113.5, PUBLIC",
    "100.128.0.1, PUBLIC",
    "2001:db8::1, PUBLIC",
    "10.0.0.1, PRIVATE",
    "172.31.0.1, PRIVATE",
    "192.168.1.1, PRIVATE",
    "100.64.0.1, PRIVATE",
    "240.0.0.1, PRIVATE",
    "fd12::1, PRIVATE",
    "64:ff9b::a00:1, PRIVATE",
    "127.8.0.1, LOOPBACK",
    "0.0.0.0, LOOPBACK",
    "::1, LOOPBACK",
    "::ffff:127.0.0.1, LOOPBACK",
    "169.254.1.1, METADATA",
    "fe80::1, METADATA",
    "fd00:ec2::254, METADATA",
    "2002:a9fe:101::, METADATA"
  })
  void tellsTheZone(String address, AddressZone zone) {
    assertThat(AddressZone.of(InetAddresses.forString(address))).isEqualTo(zone);
  }
}
