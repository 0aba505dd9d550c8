"""A monster, a spell or a part of one, as JSON."""

from typing import Any

Record = dict[str, Any]
