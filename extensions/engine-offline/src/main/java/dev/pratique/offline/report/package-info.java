/** Writes results for people and for machines: text, policy reports, SARIF and JUnit XML. */
@NullMarked
package dev.pratique.offline.report;

import org.jspecify.annotations.NullMarked;
