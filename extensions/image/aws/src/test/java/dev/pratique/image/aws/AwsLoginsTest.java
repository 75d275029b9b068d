package dev.pratique.image.aws;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsLoginsTest {
  @ParameterizedTest
  @CsvSource({
    "123456789012.dkr.ecr.eu-west-1.amazonaws.com, true",
    "123456789012.dkr.ecr-fips.us-gov-west-1.amazonaws.com, true",
    "123456789012.dkr.ecr.cn-north-1.amazonaws.com.cn, true",
    "123456789012.dkr-ecr.eu-west-1.on.aws, true",
    "123456789012.dkr.ecr.s3.amazonaws.com, false",
    "123456789012.dkr.ecr.s3-us-west-2.amazonaws.com, false",
    "123456789012.dkr.ecr.eu-west-1.amazonaws.com.example, false",
    "registry.example, false"
  })
  void servesOnlyItsOwnHosts(String registry, boolean isServed) {
    assertThat(new AwsLogins().serves(registry)).isEqualTo(isServed);
  }
}
