package dev.pratique.internal.document.yaml;

import java.util.Map;

/**
 * A stretch of text that holds one value and can be parsed on its own. All numbers count from 0.
 *
 * @param anchors what its aliases refer to outside it
 */
public record Span(int start, int end, int line, int column, Map<String, Anchor> anchors) {}
