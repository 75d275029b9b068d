package dev.pratique.cel.internal.policy.run;

import java.util.List;

/** An exception whose lists a policy reads as {@code exceptions}. */
public interface PartialException {
  List<String> images();

  List<String> values();
}
