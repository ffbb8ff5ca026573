"""What the errors of widely used SDKs say about the one request that raised them."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Literal

Kind = Literal["not_sent", "rejected", "transient", "unknown"]


def _each(kind: Kind, **packages: str) -> dict[str, Kind]:
    return {f"{package}.{name}": kind for package in packages for name in packages[package].split()}


# By top-level package and class name, so that nothing is imported. Subclasses are included.
# An error with an HTTP status needs no entry.
CLASSES = _each(
    "not_sent",
    builtins="ConnectionRefusedError",
    socket="gaierror",
    httpx="ConnectError ConnectTimeout PoolTimeout",
    httpx2="ConnectError ConnectTimeout PoolTimeout",
    requests="ConnectTimeout",
    urllib3="ConnectTimeoutError EmptyPoolError",
    aiohttp="ClientConnectorError ConnectionTimeoutError",
    botocore="EndpointConnectionError ConnectTimeoutError",
    psycopg="ConnectionTimeout",
    psycopg_pool="PoolTimeout TooManyRequests",
    sqlalchemy="TimeoutError",
) | _each(
    "transient",
    builtins="ConnectionError TimeoutError",
    ssl="SSLEOFError SSLZeroReturnError",
    http="HTTPException",
    urllib="URLError",
    httpx="TransportError",
    httpx2="TransportError",
    requests="ConnectionError Timeout ChunkedEncodingError RetryError",
    urllib3="TimeoutError ProtocolError ProxyError MaxRetryError",
    aiohttp="ClientConnectionError ClientPayloadError",
    stripe="APIConnectionError",
    botocore="ConnectionError HTTPClientError IncompleteReadError",
    google="RetryError TransportError",
    azure="ServiceRequestError ServiceResponseError",
    openai="APIConnectionError",
    anthropic="APIConnectionError",
    sqlalchemy="DisconnectionError",
    redis="ConnectionError TimeoutError ReadOnlyError TryAgainError ClusterDownError WatchError",
    pymongo="ConnectionFailure",
    smtplib="SMTPServerDisconnected",
    websockets="ConnectionClosedError",
)
# Bad credentials, which redis counts among its connection errors.
CLASSES |= _each("unknown", redis="AuthenticationError AuthorizationError")

# AWS sends most of these with the status 400.
_AWS: dict[str, Kind] = {
    "BandwidthLimitExceeded": "transient",
    "EC2Throttled": "transient",
    "LimitExceeded": "transient",
    "PriorRequestNotComplete": "transient",
    "ProvisionedThroughputExceeded": "transient",
    "RequestLimitExceeded": "transient",
    "RequestThrottled": "transient",
    "RequestTimeout": "transient",
    "SlowDown": "transient",
    "Throttled": "transient",
    "Throttling": "transient",
    "TooManyRequests": "transient",
    "TransactionConflict": "transient",
    "TransactionInProgress": "transient",
    "AccessDenied": "unknown",
    "ExpiredToken": "unknown",
    "IncompleteSignature": "unknown",
    "InvalidSignature": "unknown",
    "MissingAuthenticationToken": "unknown",
    "UnrecognizedClient": "unknown",
}

# With the HTTP status that gRPC's own gateways give each code.
_GRPC: dict[str, tuple[Kind, int]] = {
    "INVALID_ARGUMENT": ("rejected", 400),
    "FAILED_PRECONDITION": ("rejected", 400),
    "OUT_OF_RANGE": ("rejected", 400),
    "NOT_FOUND": ("rejected", 404),
    "ALREADY_EXISTS": ("rejected", 409),
    "ABORTED": ("transient", 409),
    "RESOURCE_EXHAUSTED": ("transient", 429),
    "CANCELLED": ("transient", 499),
    "INTERNAL": ("transient", 500),
    "UNKNOWN": ("transient", 500),
    "UNAVAILABLE": ("transient", 503),
    "DEADLINE_EXCEEDED": ("transient", 504),
    "UNAUTHENTICATED": ("unknown", 401),
    "PERMISSION_DENIED": ("unknown", 403),
}

# A whole SQLSTATE, or its class.
_SQLSTATES: dict[str, Kind] = {
    "08": "transient",  # the connection failed
    "22": "rejected",  # a bad value
    "23": "rejected",  # a constraint
    "25006": "transient",  # read-only, as after a failover
    "40": "transient",  # a serialization failure or a deadlock
    "53": "transient",  # out of connections, memory or disk
    "55P03": "transient",  # a lock is taken
    "57": "transient",  # a statement timeout, a shutdown or a start-up
}

_SQLITE: dict[str, Kind] = {"BUSY": "transient", "LOCKED": "transient", "CONSTRAINT": "rejected"}

_MYSQL: dict[int, Kind] = {
    1040: "transient",  # too many connections
    1062: "rejected",  # a duplicate
    1205: "transient",  # a lock timeout
    1213: "transient",  # a deadlock
    2002: "not_sent",
    2003: "not_sent",
    2006: "transient",  # the server has gone away
    2013: "transient",  # the connection was lost
}

# The kind, where the status would mislead or there is none; and a response, where there is one.
Reading = tuple[Kind | None, Any]


def _aws(error: Any) -> Reading:
    code = error.response.get("Error", {}).get("Code") or ""
    about = error.response.get("ResponseMetadata", {})
    response = SimpleNamespace(status=about.get("HTTPStatusCode"), headers=about.get("HTTPHeaders"))
    return _AWS.get(code.removesuffix("Exception")), response


def _grpc(code: Any) -> Reading:
    if code.name not in _GRPC:
        return "unknown", None
    kind, status = _GRPC[code.name]
    return kind, SimpleNamespace(status=status)


def _google(error: Any) -> Reading:
    if error.grpc_status_code:
        return _grpc(error.grpc_status_code)
    headers = getattr(error.response, "headers", None)
    return None, SimpleNamespace(status=error.code, headers=headers)


def _postgres(error: Any) -> Reading:
    if state := getattr(error, "sqlstate", None) or getattr(error, "pgcode", None):
        return _SQLSTATES.get(state) or _SQLSTATES.get(state[:2], "unknown"), None
    if type(error).__name__ != "OperationalError":
        return None, None
    # libpq gives no code for what goes wrong with a connection.
    text = str(error)
    if "authentication failed" in text or "does not exist" in text or "no password" in text:
        return "unknown", None
    return "not_sent" if "Connection refused" in text else "transient", None


def _mysql(error: Any) -> Reading:
    return _MYSQL.get(error.args[0]), None


READERS: dict[str, Callable[[Any], Reading]] = {
    "botocore.ClientError": _aws,
    "grpc.RpcError": lambda error: _grpc(error.code()),
    "google.GoogleAPICallError": _google,
    "psycopg.Error": _postgres,
    "psycopg2.Error": _postgres,
    "asyncpg.PostgresError": _postgres,
    "sqlite3.Error": lambda error: (_SQLITE.get(error.sqlite_errorname.split("_")[1]), None),
    "pymysql.MySQLError": _mysql,
    "MySQLdb.MySQLError": _mysql,
}

# Errors that hold another, without always being raised from it.
WRAPPERS: dict[str, Callable[[Any], Any]] = {
    "sqlalchemy.StatementError": lambda error: error.orig,
    "urllib.URLError": lambda error: error.reason,
    "urllib3.MaxRetryError": lambda error: error.reason,
    "requests.ConnectionError": lambda error: error.args[0],
    "google.RetryError": lambda error: error.cause,
    "tenacity.RetryError": lambda error: error.last_attempt.exception(),
}
