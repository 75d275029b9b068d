package dev.pratique.internal.value.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.internal.value.budget.EvaluationException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageReferenceTest {
  private static final String DIGEST = "sha256:" + "a".repeat(64);

  @ParameterizedTest
  @CsvSource({
    "nginx, docker.io, nginx, nginx, latest",
    "team/app:1.2, docker.io, team/app, app, 1.2",
    "app:5000, docker.io, app, app, 5000",
    "localhost/app, localhost, app, app, latest",
    "Registry/app, Registry, app, app, latest",
    "host:5000/a/b__c--d.e:T_1, host:5000, a/b__c--d.e, b__c--d.e, T_1",
    "[::1]:5000/app, [::1]:5000, app, app, latest",
    "a_b.c/app, a_b.c, app, app, latest"
  })
  void splitsAName(String text, String registry, String path, String name, String tag) {
    ImageReference image = ImageReference.parse(text, "docker.io");

    assertThat(image).isEqualTo(new ImageReference(registry, path, tag, ""));
    assertThat(image.name()).isEqualTo(name);
  }

  @Test
  void aDigestTakesThePlaceOfTheTag() {
    ImageReference both = ImageReference.parse("app:1@" + DIGEST, "r.test");

    assertThat(both.reference()).isEqualTo("r.test/app@" + DIGEST);
    assertThat(both.referenceWithTag()).isEqualTo("r.test/app:1");
    assertThat(ImageReference.parse("app@" + DIGEST, "r.test").toJson().has("tag")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "'', invalid reference format",
    "Nginx, repository name must be lowercase",
    "app:, invalid reference format",
    "app:-1, invalid reference format",
    "a___b, invalid reference format",
    "a_-b, invalid reference format",
    "r.test//a, invalid reference format",
    "r.test/a/../b, invalid reference format",
    "r.test:x/a, invalid reference format",
    "user@r.test/a, invalid reference format",
    "app@sha256:abc, invalid reference format",
    "app@md5:0123456789abcdef0123456789abcdef, unsupported digest algorithm",
    "app@sha256:0123456789abcdef0123456789abcdef, invalid checksum digest length"
  })
  void refusesAMalformedName(String text, String problem) {
    assertThatThrownBy(() -> ImageReference.parse(text, "docker.io"))
        .isInstanceOf(EvaluationException.class)
        .hasMessageStartingWith("bad image: ")
        .hasMessageEndingWith(problem);
  }

  @Test
  void anyTextIsRefusedOrReadsBackTheSame() {
    String[] pieces = {"a", "B", "1", "/", ":", "@", ".", "-", "_", "[", "]", DIGEST};
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(8), 0, pieces.length).forEach(n -> text.append(pieces[n]));
      ImageReference image;
      try {
        image = ImageReference.parse(text.toString(), "docker.io");
      } catch (EvaluationException refused) {
        continue;
      }
      assertThat(ImageReference.parse(image.reference(), "other.test").reference())
          .isEqualTo(image.reference());
    }
  }
}
