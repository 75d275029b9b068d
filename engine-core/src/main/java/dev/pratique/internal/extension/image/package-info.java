/** What the image module offers to other extensions, which do not depend on it. */
@NullMarked
package dev.pratique.internal.extension.image;

import org.jspecify.annotations.NullMarked;
