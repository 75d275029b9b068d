package dev.pratique;

/** A field that breaks a rule. Immutable. */
public interface Violation {
  /** Returns the JSON Pointer of the field in the resource, which may lack it. */
  String path();

  /** Returns what was wanted and what was found. */
  String reason();
}
