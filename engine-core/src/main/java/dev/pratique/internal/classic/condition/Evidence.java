package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;

/** A condition that held, with its variables substituted. */
public record Evidence(JsonNode key, String operator, JsonNode value) {}
