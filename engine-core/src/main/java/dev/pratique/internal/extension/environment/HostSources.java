package dev.pratique.internal.extension.environment;

import dev.pratique.spi.Authorizer;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.ConfigMapSource;
import dev.pratique.spi.GlobalContextSource;
import dev.pratique.spi.HostResolver;
import dev.pratique.spi.NamespaceSource;
import dev.pratique.spi.ResourceSource;
import dev.pratique.spi.RoleSource;
import org.jspecify.annotations.Nullable;

/** The data sources that the host gave. Rules reach them through {@link Sources}. */
public record HostSources(
    @Nullable ResourceSource resources,
    @Nullable ConfigMapSource configMaps,
    @Nullable NamespaceSource namespaces,
    @Nullable CallHandler apiCalls,
    @Nullable CallHandler serviceCalls,
    boolean servesNamespaces,
    @Nullable GlobalContextSource globalContext,
    @Nullable RoleSource roles,
    @Nullable Authorizer authorizer,
    @Nullable HostResolver hostResolver) {}
