package dev.pratique.internal.extension.image;

import dev.pratique.internal.value.image.ImageReference;

/**
 * An image in a resource. Policies read it as {@code images.GROUP.KEY}.
 *
 * @param group the extractor's name, such as {@code initContainers}
 * @param key the container's name, or the pointer if the extractor has no key
 * @param pointer the JSON Pointer of the field that holds the image
 * @param text the image as written, after the extractor's {@code jmesPath}
 */
public record FoundImage(
    String group, String key, String pointer, String text, ImageReference image) {}
