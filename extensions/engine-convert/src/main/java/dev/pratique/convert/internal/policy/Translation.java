package dev.pratique.convert.internal.policy;

import dev.pratique.convert.internal.match.Coverage;
import dev.pratique.convert.internal.value.Reads;
import java.util.List;
import java.util.Set;

/**
 * What one rule has become.
 *
 * @param coverage all that the rule matches, even where it does nothing
 * @param notes how the new kind behaves otherwise
 */
public record Translation(List<Part> parts, Coverage coverage, Reads reads, Set<String> notes) {}
