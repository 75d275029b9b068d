/** Reads keys from AWS KMS, and logs in to Amazon ECR. */
@NullMarked
package dev.pratique.image.aws;

import org.jspecify.annotations.NullMarked;
