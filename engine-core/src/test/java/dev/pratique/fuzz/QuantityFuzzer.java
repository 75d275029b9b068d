package dev.pratique.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.quantity.Quantity;
import dev.pratique.internal.value.semver.Semver;
import dev.pratique.internal.value.semver.SemverRange;
import java.util.Objects;

/**
 * Reads a text as a quantity, a duration, a version and a number. Each prints what it reads back.
 */
public final class QuantityFuzzer {
  private static final Quantity GIBIBYTE = Quantity.parse("1Gi");

  private QuantityFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    try {
      quantity(text);
    } catch (EvaluationException e) {
      require(e.getMessage().contains("more than 1000 digits"), "an undocumented error: " + e);
    }
    duration(text);
    version(text);
    GoNumbers.parseLong(text);
    GoNumbers.parseDouble(text);
  }

  private static void quantity(String text) {
    Quantity quantity = Quantity.parse(text);
    if (quantity == null) {
      require(!Quantity.whyInvalid(text).isEmpty(), "a refusal has no reason");
      return;
    }
    require(Quantity.parse(quantity.toString()) != null, "a quantity prints what is none");
    Quantity sum = quantity.add(GIBIBYTE);
    require(sum.compareTo(quantity) > 0, "a sum is not greater");
    require(!sum.subtract(GIBIBYTE).toString().isEmpty(), "a difference prints nothing");
    Long exact = quantity.exactLong();
    require(exact == null || Quantity.of(exact).equals(quantity), "exactLong is not exact");
    require(!Double.isNaN(quantity.doubleValue()), "a quantity is not a number");
  }

  private static void duration(String text) {
    Long nanos = GoDuration.parse(text);
    if (nanos == null) {
      require(!GoDuration.whyInvalid(text).isEmpty(), "a refusal has no reason");
    } else {
      require(
          Objects.equals(GoDuration.parse(GoDuration.format(nanos)), nanos),
          "a duration prints another");
    }
  }

  private static void version(String text) {
    Semver version = Semver.parse(text);
    if (version != null) {
      require(version.compareTo(Semver.parse(version.toString())) == 0, "a version prints another");
    }
    SemverRange range = SemverRange.parse(text);
    if (range != null) {
      range.contains(version == null ? Semver.ZERO : version);
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }
}
