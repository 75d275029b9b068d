package dev.pratique.offline.check;

import com.google.common.collect.ImmutableMultiset;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifests;
import java.io.ByteArrayInputStream;
import java.util.List;

/** Any text is either refused as a baseline, or read back the same after it is written. */
public final class BaselineFuzzer {
  private BaselineFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    List<BaselineFile.Entry> entries;
    try {
      entries =
          BaselineFile.read(Manifests.stream("baseline.yaml", new ByteArrayInputStream(input)));
    } catch (InvalidInputException expected) {
      return;
    }
    List<BaselineFile.Entry> again = BaselineFile.read(Manifests.text(BaselineFile.text(entries)));
    if (!ImmutableMultiset.copyOf(again).equals(ImmutableMultiset.copyOf(entries))) {
      throw new AssertionError(entries + " became " + again);
    }
  }
}
