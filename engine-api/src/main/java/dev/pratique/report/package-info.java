/** Results as PolicyReport and OpenReports resources. */
@NullMarked
package dev.pratique.report;

import org.jspecify.annotations.NullMarked;
