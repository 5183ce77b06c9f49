"""A token bucket, for every rate that is limited."""


class RateLimit:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._left = burst
        self._at: float | None = None

    def spend(self, now: float, cost: float = 1) -> bool:
        if self._at is not None:
            self._left = min(self._burst, self._left + (now - self._at) * self._per_second)
        self._at = now
        if self._left < cost:
            return False
        self._left -= cost
        return True

    def refund(self) -> None:
        self._left += 1
