/**
 * What a program calls or implements to run Kyverno policies. It needs {@code dev.pratique.core}.
 */
@SuppressWarnings("module") // The engine is compiled after the API that it is exported to.
module dev.pratique {
  requires transitive com.fasterxml.jackson.databind;
  requires static org.jspecify;

  exports dev.pratique;
  exports dev.pratique.report;
  exports dev.pratique.spi;
  exports dev.pratique.internal.provider to
      dev.pratique.core;

  uses dev.pratique.internal.provider.Provider;
}
