package dev.pratique.internal.classic.validate.pattern;

import dev.pratique.Status;
import java.util.List;

/**
 * How a value fared against a pattern, in Kyverno's terms.
 *
 * @param path where it first failed, such as {@code /spec/containers/0/image/}; empty unless the
 *     status is {@code FAIL}
 * @param message why it did not pass
 * @param mismatches the fields that failed
 */
public record PatternVerdict(
    Status status, String path, String message, List<Mismatch> mismatches) {}
