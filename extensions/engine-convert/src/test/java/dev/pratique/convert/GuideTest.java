package dev.pratique.convert;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.pratique.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the guide to what the converter does. */
class GuideTest {
  @Test
  void showsARealConversion(@TempDir Path policies) throws IOException {
    String guide = Files.readString(Path.of("../../docs/guide/converting.md"));
    List<String> blocks = Splitter.onPattern("```(yaml\n)?").splitToList(guide);
    Files.writeString(policies.resolve("team.yaml"), blocks.get(1));

    Conversion conversion = Converter.create().withTests().convert(Manifests.of(policies));
    Map<String, String> yamlByFileName = conversion.files();
    List<LeftOutRule> stillClassic = conversion.leftOut();

    assertThat(stillClassic).isEmpty();
    assertThat(yamlByFileName.get("require-team.yaml")).isEqualTo(blocks.get(3));
  }
}
