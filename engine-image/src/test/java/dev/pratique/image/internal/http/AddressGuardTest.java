package dev.pratique.image.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pratique.Deadline;
import dev.pratique.internal.value.http.AddressZone;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a public server may name behind a proxy. Nothing is looked up or contacted. */
class AddressGuardTest {
  private static AddressGuard guard(Function<String, List<InetAddress>> resolver) {
    return new AddressGuard(AddressZone.LOOPBACK, List.of(), resolver);
  }

  private static AddressZone follow(AddressGuard guard, String host) {
    return guard.admit(
        URI.create("https://" + host),
        AddressZone.PUBLIC,
        true,
        Deadline.after(Duration.ofMinutes(1)));
  }

  @Test
  void aNameIsJudgedByItsAddressIfThatIsKnown() {
    AddressGuard guard = guard(host -> List.of(InetAddresses.forString("10.0.0.1")));

    assertThatThrownBy(() -> follow(guard, "inner.example.com"))
        .hasMessageContaining("is a private address");
  }

  @ParameterizedTest
  @CsvSource({
    "vault, private",
    "vault.platform.svc, private",
    "wiki.corp., private",
    "router.home.arpa, private",
    "app.LOCALHOST, loopback",
    "localhost., loopback",
    "0x7f000001, metadata"
  })
  void aNameThatOnlyTheProxyKnowsIsJudgedByItsEnding(String host, String zone) {
    assertThatThrownBy(() -> follow(guard(name -> List.of()), host))
        .hasMessageContaining("is a " + zone + " address");
  }

  @Test
  void aResolverThatNeverAnswersIsAskedOnceAndStopsNothing() {
    CountDownLatch end = new CountDownLatch(1);
    AtomicInteger asked = new AtomicInteger();
    AddressGuard guard =
        guard(
            host -> {
              asked.incrementAndGet();
              Uninterruptibles.awaitUninterruptibly(end);
              return List.of();
            });

    assertThat(follow(guard, "cdn.example.com")).isEqualTo(AddressZone.PUBLIC);
    assertThat(follow(guard, "cdn.example.com")).isEqualTo(AddressZone.PUBLIC);
    assertThat(asked.get()).isLessThan(2);
    end.countDown();
  }
}
