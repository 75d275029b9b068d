/** Whether a certificate is revoked, by OCSP (RFC 6960) and revocation lists (RFC 5280). */
@NullMarked
package dev.pratique.image.internal.revocation;

import org.jspecify.annotations.NullMarked;
