package dev.pratique.internal.extension;

import dev.pratique.internal.value.json.Demand;

/**
 * A rule's promise that it passes, with this outcome, on a resource that meets the demand. It says
 * nothing about any other resource.
 */
public record Shortcut(Demand demand, Outcome pass) {}
