package dev.pratique.spi;

/** Marks the settings of an extension module. Only Pratique's own modules implement this. */
public interface ExtensionSettings {}
