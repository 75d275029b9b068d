package dev.pratique.cli.command;

import picocli.CommandLine.Command;

@Command(description = "Works with JMESPath, in Kyverno's dialect.")
final class JpCommand {}
