package dev.pratique.cel.internal.library.authz;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * What a validation of an authorization policy answered.
 *
 * @param message the result's message, in Kyverno's words
 * @param json the response, in protobuf's JSON form for Envoy
 */
public record CheckResponse(boolean allowed, String message, JsonNode json) {}
