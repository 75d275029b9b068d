package dev.pratique.image.tuf;

import static dev.pratique.testing.TestServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.pratique.Deadline;
import dev.pratique.image.HttpRegistry;
import dev.pratique.image.spi.TufRepository;
import dev.pratique.spi.Lookup;
import dev.pratique.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Serves files on loopback, and is the clock of those who read them. */
final class TestMirror implements AutoCloseable {
  final Map<String, String> files = new ConcurrentHashMap<>();
  final TestServer server = new TestServer();
  final HttpRegistry web = HttpRegistry.builder().attempts(1).build();
  volatile Instant now = Instant.parse("2026-08-22T00:00:00Z");
  volatile boolean isDown;

  TestMirror() throws IOException {
    server.handler =
        exchange -> {
          String file = files.get(exchange.getRequestURI().getPath().substring(1));
          reply(exchange, isDown ? 503 : file == null ? 404 : 200, file == null ? "" : file);
        };
  }

  Clock clock() {
    InstantSource time = () -> now;
    return time.withZone(ZoneOffset.UTC);
  }

  TufRoots.Builder client(Path cache) {
    return TufRoots.builder().mirror(server.url()).cacheFolder(cache).clock(clock());
  }

  Lookup<String> find(TufRoots roots) {
    return roots.find(TufRepository.DEFAULT, web, Deadline.after(Duration.ofMinutes(1)));
  }

  static String sha256(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    for (Deadline deadline = Deadline.after(Duration.ofMinutes(1));
        !condition.getAsBoolean();
        Thread.sleep(10)) {
      assertThat(deadline.isExpired()).as("gave up waiting").isFalse();
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
