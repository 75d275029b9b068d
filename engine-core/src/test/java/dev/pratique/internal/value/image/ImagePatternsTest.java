package dev.pratique.internal.value.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagePatternsTest {
  private static String expand(String image) {
    return image.replace("@D", "@sha256:" + "a".repeat(64));
  }

  @ParameterizedTest
  @CsvSource({
    "reg.example/app:*, reg.example/app:v1@D, true",
    "reg.example/app:*, reg.example/app@D, true",
    "reg.example/app:v1, reg.example/app:v1@D, true",
    "reg.example/app@sha256:*, reg.example/app:v1@D, true",
    "reg.example/*, reg.example:443/app, true",
    "reg.example/*, reg.example:0443/app, true",
    "reg.example:443/*, reg.example/app, true",
    "reg.example:5000/*, reg.example:05000/app, true",
    "reg.example/*, REG.example/app, true",
    "REG.example/*, reg.example/app, true",
    "REG.example*, reg.example/app, true",
    "docker.io/acme/*, index.docker.io/acme/app, true",
    "index.docker.io/acme/*, acme/app, true",
    "docker.io/acme/*, registry-1.docker.io/acme/app, true",
    "docker.io/library/nginx:*, nginx, true",
    "docker.io/nginx:*, docker.io/library/nginx:1, true",
    "nginx:*, index.docker.io/library/nginx:1, true",
    "reg.example/app, reg.example/app:latest, true",
    "Not*, Not An Image, true",
    "reg.example/*, Not An Image, false",
    "reg.example/app:*, reg.example/apple:v1, false",
    "reg.example/app:v1, reg.example/app:v2@D, false",
    "reg.example/*, reg.example:5000/app, false",
    "reg.example/*, docker.io/reg.example/app, false",
    "reg.example/library/*, reg.example/app, false",
    "nginx:*, reg.example/nginx:1, false",
    "*:4*, reg.example/app:v1, false"
  })
  void noSpellingGetsPastAPattern(String glob, String image, boolean covered) {
    assertThat(ImagePatterns.of(List.of(glob)).covers(expand(image), "docker.io"))
        .isEqualTo(covered);
  }

  @ParameterizedTest
  @CsvSource({
    "reg.example/app:dev, REG.example:443/app:dev, true",
    "reg.example/app*, reg.example/app:dev@D, true",
    "reg.example/app:dev, reg.example/app:dev@D, false",
    "internal*, internal-tools/app:1, false"
  })
  void onlyWhatTheRuntimeHeedsExempts(String glob, String image, boolean exempt) {
    assertThat(
            ImagePatterns.of(List.of(glob))
                .exempts(ImageReference.parse(expand(image), "docker.io")))
        .isEqualTo(exempt);
  }
}
