from tests.support.api import api  # noqa: F401
from tests.support.gateways import desk  # noqa: F401
