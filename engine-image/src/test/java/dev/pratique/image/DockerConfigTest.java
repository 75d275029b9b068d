package dev.pratique.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Deadline;
import dev.pratique.image.spi.Credentials;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DockerConfigTest {
  @TempDir Path folder;

  private DockerConfig config(String json) throws IOException {
    return DockerConfig.of(
        Files.writeString(folder.resolve("config.json"), json.replace('\'', '"')));
  }

  private static Lookup<Credentials> find(DockerConfig config, String registry, String repository) {
    return config.find(registry, repository, Deadline.after(Duration.ofSeconds(20)));
  }

  private void helper(String name, String script) throws IOException {
    Path program =
        Files.writeString(
            folder.resolve("docker-credential-" + name), "#!/bin/sh\n" + script + "\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "https://index.docker.io/v1/, docker.io, library/nginx, true",
    "http://registry.example:5000/v2/, registry.example:5000, app, true",
    "registry.example, registry.example:5000, app, false",
    "registry.example, registry.example.evil.test, app, false",
    "*.example, registry.example, app, true",
    "*.example, a.registry.example, app, false",
    "registry.example/team, registry.example, team/app, true",
    "registry.example/team, registry.example, teamwork/app, false",
  })
  void aLoginIsForItsOwnRegistryOnly(String key, String registry, String repository, boolean found)
      throws IOException {
    DockerConfig config = config("{'auths':{'" + key + "':{'auth':'dXNlcjphOmI='}}}");
    assertThat(find(config, registry, repository).value())
        .isEqualTo(Optional.of(Credentials.password("user", "a:b")).filter(login -> found));
  }

  @Test
  void theMostSpecificLoginWins() throws IOException {
    DockerConfig config =
        config(
            "\uFEFF{'auths':{'r.example':{'identitytoken':'i'},'r.example/team':{'registrytoken':'t'},'r.example/team/app':{}}}");
    assertThat(find(config, "r.example", "team/app").value())
        .contains(Credentials.registryToken("t"));
    assertThat(find(config, "r.example", "other").value()).contains(Credentials.identityToken("i"));
  }

  @Test
  void aMissingFileHasNoLoginsButABrokenOneFailsWithoutQuotingItself() throws IOException {
    assertThat(find(DockerConfig.of(folder.resolve("none")), "r.example", "app"))
        .hasToString("absent");
    assertThat(find(config("{'auths': hunter2}"), "r.example", "app").failure())
        .contains(folder.resolve("config.json") + ": the file is not valid JSON");
    assertThat(Credentials.password("user", "hunter2").toString()).doesNotContain("hunter2");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void runsHelpersOnlyWhenAskedTo() throws IOException {
    helper("cloud", "printf '{\"Username\":\"%s\",\"Secret\":\"s\"}' \"$1 $(cat)\"");
    helper("store", "echo credentials not found in native keychain; exit 1");
    DockerConfig config =
        config(
            "{'credHelpers':{'cloud.example':'cloud'},'credsStore':'store','auths':{'r.example':{'username':'u','password':'p'}}}");
    assertThat(find(config, "cloud.example", "app")).hasToString("absent");
    assertThat(find(config.withHelpers(folder), "cloud.example", "app").value())
        .contains(Credentials.password("get cloud.example", "s"));
    assertThat(find(config.withHelpers(folder), "r.example", "app").value())
        .contains(Credentials.password("u", "p"));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aHelperThatFailsOrHangsIsAFailure() throws IOException {
    helper("broken", "exit 3");
    helper("slow", "exec sleep 600");
    assertThat(
            find(config("{'credsStore':'broken'}").withHelpers(folder), "r.example", "app")
                .toString())
        .endsWith("failed with exit code 3");
    assertThat(
            find(config("{'credsStore':'../x'}").withHelpers(folder), "r.example", "app")
                .toString())
        .contains("invalid credential helper");
    assertThat(
            config("{'credsStore':'slow'}")
                .withHelpers(folder)
                .find("r.example", "app", Deadline.after(Duration.ofMillis(200)))
                .toString())
        .endsWith("did not answer by the deadline");
  }
}
