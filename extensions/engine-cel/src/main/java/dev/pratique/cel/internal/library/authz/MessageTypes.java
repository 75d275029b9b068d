package dev.pratique.cel.internal.library.authz;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The object types of the authorization modes. Envoy's are those of its external authorization API,
 * with the field names of its protobuf definitions.
 */
final class MessageTypes {
  static final String ENVOY_REQUEST = "envoy.service.auth.v3.CheckRequest";
  static final String ENVOY_RESPONSE = "envoy.service.auth.v3.CheckResponse";
  static final String ENVOY_OK = "envoy.service.auth.v3.OkHttpResponse";
  static final String ENVOY_DENIED = "envoy.service.auth.v3.DeniedHttpResponse";
  static final String HEADER = "envoy.config.core.v3.HeaderValue";
  static final String HEADER_OPTION = "envoy.config.core.v3.HeaderValueOption";
  static final String QUERY_PARAMETER = "envoy.config.core.v3.QueryParameter";
  static final String HTTP_STATUS = "envoy.type.v3.HttpStatus";
  static final String RPC_STATUS = "google.rpc.Status";
  static final String HTTP_REQUEST = "http.CheckRequest";
  static final String HTTP_ATTRIBUTES = "http.CheckRequestAttributes";
  static final String HTTP_RESPONSE = "http.CheckResponse";
  static final String HTTP_OK = "http.CheckResponseOk";
  static final String HTTP_DENIED = "http.CheckResponseDenied";
  static final String MCP_REQUEST = "mcp.MCPRequest";
  static final String TOKEN = "jwt.Token";

  private static final Map<String, Map<String, String>> FIELDS =
      parse(
          """
      envoy.service.auth.v3.CheckRequest
        attributes: object<envoy.service.auth.v3.AttributeContext>
      envoy.service.auth.v3.AttributeContext
        source: object<envoy.service.auth.v3.AttributeContext.Peer>
        destination: object<envoy.service.auth.v3.AttributeContext.Peer>
        request: object<envoy.service.auth.v3.AttributeContext.Request>
        context_extensions: map<string, string>
        metadata_context: object<envoy.config.core.v3.Metadata>
        route_metadata_context: object<envoy.config.core.v3.Metadata>
        tls_session: object<envoy.service.auth.v3.AttributeContext.TLSSession>
      envoy.service.auth.v3.AttributeContext.Peer
        address: object<envoy.config.core.v3.Address>
        service: string
        labels: map<string, string>
        principal: string
        certificate: string
      envoy.service.auth.v3.AttributeContext.Request
        time: timestamp
        http: object<envoy.service.auth.v3.AttributeContext.HttpRequest>
      envoy.service.auth.v3.AttributeContext.HttpRequest
        id: string
        method: string
        headers: map<string, string>
        header_map: object<envoy.config.core.v3.HeaderMap>
        path: string
        host: string
        scheme: string
        query: string
        fragment: string
        size: int
        protocol: string
        body: string
        raw_body: bytes
      envoy.service.auth.v3.AttributeContext.TLSSession
        sni: string
      envoy.config.core.v3.Address
        socket_address: object<envoy.config.core.v3.SocketAddress>
        pipe: object<envoy.config.core.v3.Pipe>
        envoy_internal_address: object<envoy.config.core.v3.EnvoyInternalAddress>
      envoy.config.core.v3.SocketAddress
        protocol: int
        address: string
        port_value: uint
        named_port: string
        resolver_name: string
        ipv4_compat: bool
        network_namespace_filepath: string
      envoy.config.core.v3.Pipe
        path: string
        mode: uint
      envoy.config.core.v3.EnvoyInternalAddress
        server_listener_name: string
        endpoint_id: string
      envoy.config.core.v3.Metadata
        filter_metadata: map<string, map<string, dyn>>
        typed_filter_metadata: map<string, dyn>
      envoy.config.core.v3.HeaderMap
        headers: list<object<envoy.config.core.v3.HeaderValue>>
      envoy.config.core.v3.HeaderValue
        key: string
        value: string
        raw_value: bytes
      envoy.service.auth.v3.CheckResponse
        status: object<google.rpc.Status>
        ok_response: object<envoy.service.auth.v3.OkHttpResponse>
        denied_response: object<envoy.service.auth.v3.DeniedHttpResponse>
        dynamic_metadata: map<string, dyn>
      google.rpc.Status
        code: int
        message: string
      envoy.service.auth.v3.OkHttpResponse
        headers: list<object<envoy.config.core.v3.HeaderValueOption>>
        headers_to_remove: list<string>
        response_headers_to_add: list<object<envoy.config.core.v3.HeaderValueOption>>
        query_parameters_to_set: list<object<envoy.config.core.v3.QueryParameter>>
        query_parameters_to_remove: list<string>
      envoy.service.auth.v3.DeniedHttpResponse
        status: object<envoy.type.v3.HttpStatus>
        headers: list<object<envoy.config.core.v3.HeaderValueOption>>
        body: string
      envoy.type.v3.HttpStatus
        code: int
      envoy.config.core.v3.HeaderValueOption
        header: object<envoy.config.core.v3.HeaderValue>
        append_action: int
        keep_empty_value: bool
      envoy.config.core.v3.QueryParameter
        key: string
        value: string
      http.CheckRequest
        attributes: object<http.CheckRequestAttributes>
      http.CheckRequestAttributes
        method: string
        header: map<string, list<string>>
        host: string
        protocol: string
        contentLength: int
        body: bytes
        scheme: string
        path: string
        query: map<string, list<string>>
        fragment: string
      http.CheckResponse
        ok: object<http.CheckResponseOk>
        denied: object<http.CheckResponseDenied>
      http.CheckResponseOk
      http.CheckResponseDenied
        reason: string
      jwt.Token
        Valid: bool
        Claims: map<string, dyn>
      mcp.MCPRequest
        Method: string
        ID: dyn
        Paginated: object<mcp.PaginatedParams>
        ToolCall: object<mcp.CallToolParams>
        ResourceRead: object<mcp.ReadResourceParams>
        ResourceSubscribe: object<mcp.SubscribeParams>
        ResourceUnsubscribe: object<mcp.UnsubscribeParams>
        PromptGet: object<mcp.GetPromptParams>
        Initialize: object<mcp.InitializeParams>
        CreateMessage: object<mcp.CreateMessageParams>
        Elicitation: object<mcp.ElicitationParams>
        Complete: object<mcp.CompleteParams>
        SetLogLevel: object<mcp.SetLevelParams>
      mcp.PaginatedParams
        Cursor: string
      mcp.CallToolParams
        Name: string
        Arguments: dyn
        Meta: dyn
      mcp.ReadResourceParams
        URI: string
        Arguments: map<string, dyn>
      mcp.SubscribeParams
        URI: string
      mcp.UnsubscribeParams
        URI: string
      mcp.GetPromptParams
        Name: string
        Arguments: map<string, string>
      mcp.InitializeParams
        ProtocolVersion: string
        Capabilities: dyn
        ClientInfo: object<mcp.Implementation>
      mcp.Implementation
        Name: string
        Version: string
      mcp.CreateMessageParams
        Messages: list<dyn>
        SystemPrompt: string
        IncludeContext: string
        MaxTokens: int
        StopSequences: list<string>
      mcp.ElicitationParams
        Message: string
        RequestedSchema: dyn
      mcp.CompleteParams
        Ref: dyn
        Argument: dyn
      mcp.SetLevelParams
        Level: string
      """);

  private MessageTypes() {}

  private static Map<String, Map<String, String>> parse(String table) {
    Map<String, Map<String, String>> types = new HashMap<>();
    Map<String, String> fields = new HashMap<>();
    for (String line : table.lines().toList()) {
      int colon = line.indexOf(':');
      if (colon < 0) {
        fields = new LinkedHashMap<>();
        types.put(line, fields);
      } else {
        fields.put(line.substring(0, colon).strip(), line.substring(colon + 1).strip());
      }
    }
    return types;
  }

  static boolean has(String type) {
    return FIELDS.containsKey(type);
  }

  /** Returns the type of each field, as in a signature. */
  static Map<String, String> fieldsOf(String type) {
    return FIELDS.getOrDefault(type, Map.of());
  }

  /** Returns a type as a signature writes it. */
  static String object(String type) {
    return "object<" + type + ">";
  }

  /** Undoes {@link #object}; null for any other kind of type. */
  static @Nullable String messageIn(String fieldType) {
    return inside("object<", fieldType);
  }

  /** Returns what stands between a prefix and the closing bracket, or null without that prefix. */
  static @Nullable String inside(String prefix, String fieldType) {
    return fieldType.startsWith(prefix)
        ? fieldType.substring(prefix.length(), fieldType.length() - 1)
        : null;
  }
}
