"""How many requests a caller may make."""

from dataclasses import dataclass


@dataclass
class RateLimit:
    """A burst at once, and then a steady rate."""

    burst: int
    per_second: float
    _used: float = 0
    _seen_at: float = 0

    def take(self, now: float) -> bool:
        self._used = max(0, self._used - (now - self._seen_at) * self.per_second)
        self._seen_at = now
        is_allowed = self._used + 1 <= self.burst
        self._used += is_allowed
        return is_allowed
