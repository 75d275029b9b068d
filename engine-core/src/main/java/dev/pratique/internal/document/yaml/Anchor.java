package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A value that aliases can repeat, with the size that each of them is charged. */
public record Anchor(
    JsonNode value, @Nullable ValueOffsets offsets, long values, long characters, int height) {}
