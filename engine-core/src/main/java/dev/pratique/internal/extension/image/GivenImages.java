package dev.pratique.internal.extension.image;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.spi.ExtensionSettings;
import java.util.Map;

/**
 * What a context file says about images. It adds to the image module's settings, if that is there.
 */
public record GivenImages(Map<String, JsonNode> byReference) implements ExtensionSettings {}
