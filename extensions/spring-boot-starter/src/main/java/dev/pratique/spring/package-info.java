/** The auto-configuration. Applications use its properties and beans, and may add a customizer. */
@NullMarked
package dev.pratique.spring;

import org.jspecify.annotations.NullMarked;
