/**
 * An admission and background controller: a command line, a TLS server and metrics around the
 * library.
 */
@NullMarked
package dev.pratique.controller;

import org.jspecify.annotations.NullMarked;
