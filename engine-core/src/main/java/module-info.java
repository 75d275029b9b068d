/** Loads, compiles and evaluates Kyverno policies. */
@SuppressWarnings(
    "module") // The extensions are compiled after the packages that are exported to them.
module dev.pratique.core {
  requires transitive dev.pratique;
  requires com.google.common;
  requires java.net.http;
  requires jmespath.core;
  requires org.yaml.snakeyaml;
  requires re2j;
  requires static org.jspecify;

  exports dev.pratique.source;
  exports dev.pratique.internal.assertion to
      dev.pratique.testkit;
  exports dev.pratique.internal.budget to
      dev.pratique.image,
      dev.pratique.testkit;
  exports dev.pratique.internal.condition to
      dev.pratique.image;
  exports dev.pratique.internal.environment to
      dev.pratique.image,
      dev.pratique.testkit;
  exports dev.pratique.internal.generate to
      dev.pratique.testkit;
  exports dev.pratique.internal.image to
      dev.pratique.image,
      dev.pratique.testkit;
  exports dev.pratique.internal.jmespath to
      dev.pratique.image,
      dev.pratique.testkit;
  exports dev.pratique.internal.match to
      dev.pratique.image;
  exports dev.pratique.internal.patch to
      dev.pratique.image;
  exports dev.pratique.internal.request to
      dev.pratique.image,
      dev.pratique.testkit;
  exports dev.pratique.internal.rule to
      dev.pratique.image,
      dev.pratique.testkit;
  exports dev.pratique.internal.schema to
      dev.pratique.testkit;
  exports dev.pratique.internal.syntax to
      dev.pratique.image,
      dev.pratique.testkit;
  exports dev.pratique.internal.value to
      dev.pratique.image,
      dev.pratique.testkit;
  exports dev.pratique.internal.variable to
      dev.pratique.image,
      dev.pratique.testkit;
  exports dev.pratique.internal.yaml to
      dev.pratique.testkit;

  uses dev.pratique.internal.rule.Extension;

  provides dev.pratique.internal.provider.Provider with
      dev.pratique.internal.bootstrap.CoreProvider;
}
