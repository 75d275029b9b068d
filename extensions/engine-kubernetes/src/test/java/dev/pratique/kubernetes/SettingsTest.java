package dev.pratique.kubernetes;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class SettingsTest {
  /** The API server would refuse the configurations, and no policy would be enforced. */
  @Test
  void whatCannotBeRegisteredIsRefusedAtOnce() {
    Exclusions exclusions = Exclusions.forControllerIn("pratique");

    Stream.<ThrowingCallable>of(
            () -> Exclusions.forControllerIn(""),
            () -> exclusions.withNamespaces(List.of("dev-*")),
            () -> exclusions.withResourceFilters("Event,*,*"),
            () -> WebhookRegistration.atUrl(URI.create("http://localhost")),
            () -> WebhookRegistration.atUrl(URI.create("https://me@localhost")),
            () -> WebhookRegistration.atUrl(URI.create("https://localhost#part")),
            () -> WebhookRegistration.atService("pratique", "Admission", 443),
            () -> WebhookRegistration.atService("pratique", "admission", 0),
            () -> WebhookRegistration.atService("pratique", "admission", 443).withName("a/b"))
        .forEach(setting -> assertThatIllegalArgumentException().isThrownBy(setting));
  }
}
