/** What the tests of every module share: the corpus, outside programs and a control plane. */
@NullMarked
package dev.pratique.testing;

import org.jspecify.annotations.NullMarked;
