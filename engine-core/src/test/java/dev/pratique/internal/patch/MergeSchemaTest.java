package dev.pratique.internal.patch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MergeSchemaTest {
  private final MergeSchema podSpec =
      MergeSchema.of("apps/v1", "Deployment").field("spec").field("template").field("spec");

  @Test
  void knowsHowListsAndMapsMerge() {
    MergeSchema container = podSpec.field("containers").element();
    assertThat(container.field("ports").listKeys()).containsExactly("containerPort", "protocol");
    assertThat(container.field("env").mergeKeys()).containsExactly("name");
    assertThat(container.field("args").isMerged()).isFalse();
    assertThat(podSpec.field("nodeSelector").isAtomic()).isTrue();
    assertThat(podSpec.field("imagePullSecrets").element().isAtomic()).isTrue();
    assertThat(podSpec.field("securityContext").isAtomic()).isFalse();
    assertThat(MergeSchema.of("v1", "Secret").field("metadata").field("finalizers").isSet())
        .isTrue();
  }

  @Test
  void aListMayHaveKeysForServerSideApplyOnly() {
    MergeSchema claims = podSpec.field("resources").field("claims");
    assertThat(claims.listKeys()).containsExactly("name");
    assertThat(claims.isMerged()).isFalse();
  }

  @Test
  void findsAKindInAnyVersionOfItsOwnGroup() {
    assertThat(MergeSchema.of("batch/v1beta1", "CronJob"))
        .isSameAs(MergeSchema.of("batch/v1", "CronJob"));
    assertThat(MergeSchema.of("batch/v1", "CronJob").isKnown()).isTrue();
    assertThat(MergeSchema.of("serving.knative.dev/v1", "Service").isKnown()).isFalse();
  }
}
