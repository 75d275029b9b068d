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
  exports dev.pratique.internal.classic.condition to
      dev.pratique.image;
  exports dev.pratique.internal.classic.image to
      dev.pratique.image;
  exports dev.pratique.internal.classic.jmespath to
      dev.pratique.convert,
      dev.pratique.offline;
  exports dev.pratique.internal.classic.model to
      dev.pratique.convert,
      dev.pratique.image;
  exports dev.pratique.internal.classic.validate.assertion to
      dev.pratique.offline;
  exports dev.pratique.internal.classic.variable to
      dev.pratique.convert,
      dev.pratique.image,
      dev.pratique.offline;
  exports dev.pratique.internal.document to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image,
      dev.pratique.kubernetes,
      dev.pratique.offline,
      dev.pratique.testkit;
  exports dev.pratique.internal.document.input to
      dev.pratique.cel,
      dev.pratique.image,
      dev.pratique.offline;
  exports dev.pratique.internal.document.object to
      dev.pratique.cel,
      dev.pratique.image;
  exports dev.pratique.internal.document.schema to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image,
      dev.pratique.offline;
  exports dev.pratique.internal.document.yaml to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image;
  exports dev.pratique.internal.extension to
      dev.pratique.cel,
      dev.pratique.image,
      dev.pratique.offline;
  exports dev.pratique.internal.extension.change to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image,
      dev.pratique.kubernetes,
      dev.pratique.offline,
      dev.pratique.testkit;
  exports dev.pratique.internal.extension.environment to
      dev.pratique.cel,
      dev.pratique.image,
      dev.pratique.offline;
  exports dev.pratique.internal.extension.image to
      dev.pratique.cel,
      dev.pratique.image,
      dev.pratique.offline;
  exports dev.pratique.internal.extension.translation to
      dev.pratique.cel;
  exports dev.pratique.internal.extension.match to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image,
      dev.pratique.kubernetes;
  exports dev.pratique.internal.extension.request to
      dev.pratique.cel,
      dev.pratique.image,
      dev.pratique.kubernetes,
      dev.pratique.testkit;
  exports dev.pratique.internal.patch to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image;
  exports dev.pratique.internal.value.budget to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image,
      dev.pratique.offline,
      dev.pratique.kubernetes;
  exports dev.pratique.internal.value.cron to
      dev.pratique.cel,
      dev.pratique.image;
  exports dev.pratique.internal.value.go to
      dev.pratique.convert,
      dev.pratique.kubernetes,
      dev.pratique.cel,
      dev.pratique.image,
      dev.pratique.offline;
  exports dev.pratique.internal.value.http to
      dev.pratique.cel,
      dev.pratique.image;
  exports dev.pratique.internal.value.image to
      dev.pratique.cel,
      dev.pratique.image;
  exports dev.pratique.internal.value.json to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image,
      dev.pratique.kubernetes,
      dev.pratique.offline,
      dev.pratique.testkit;
  exports dev.pratique.internal.value.kind to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image,
      dev.pratique.kubernetes,
      dev.pratique.offline;
  exports dev.pratique.internal.value.quantity to
      dev.pratique.convert,
      dev.pratique.offline,
      dev.pratique.cel,
      dev.pratique.image;
  exports dev.pratique.internal.value.regex to
      dev.pratique.cel,
      dev.pratique.image;
  exports dev.pratique.internal.value.semver to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image;
  exports dev.pratique.internal.value.text to
      dev.pratique.cel,
      dev.pratique.image;
  exports dev.pratique.internal.value.url to
      dev.pratique.cel,
      dev.pratique.image;
  exports dev.pratique.internal.value.wildcard to
      dev.pratique.cel,
      dev.pratique.convert,
      dev.pratique.image,
      dev.pratique.kubernetes,
      dev.pratique.offline;
  exports dev.pratique.internal.value.x509 to
      dev.pratique.cel,
      dev.pratique.image;

  uses dev.pratique.internal.extension.Extension;

  provides dev.pratique.internal.provider.Provider with
      dev.pratique.internal.engine.CoreProvider;
}
