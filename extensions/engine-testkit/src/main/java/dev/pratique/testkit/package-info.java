/** Tests policies, from JUnit or from the files that Kyverno's command line takes. */
@NullMarked
package dev.pratique.testkit;

import org.jspecify.annotations.NullMarked;
