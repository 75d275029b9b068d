/** JMH benchmarks. docs/development/performance.md has the commands and the figures. */
@NullMarked
package dev.pratique.benchmarks;

import org.jspecify.annotations.NullMarked;
