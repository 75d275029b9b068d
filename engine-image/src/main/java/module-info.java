/** Verifies container image signatures and attestations. */
module dev.pratique.image {
  requires transitive dev.pratique.core;
  requires com.google.common;
  requires java.net.http;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires org.bouncycastle.util;
  requires re2j;
  requires static org.jspecify;

  exports dev.pratique.image;
  exports dev.pratique.image.spi;

  uses dev.pratique.image.spi.KeyService;
  uses dev.pratique.image.spi.LoginProvider;
  uses dev.pratique.image.spi.TrustedRootSource;

  provides dev.pratique.internal.extension.Extension with
      dev.pratique.image.internal.service.ImageExtension;
}
