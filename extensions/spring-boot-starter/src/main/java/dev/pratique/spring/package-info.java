/** The auto-configuration. Applications use its properties and beans, and none of its classes. */
@NullMarked
package dev.pratique.spring;

import org.jspecify.annotations.NullMarked;
