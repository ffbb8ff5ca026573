"""The circuit breaker of one dependency. The journal shares it between workers."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from interlock.core.attempts import OUTAGE, AttemptStatus

# Different calls, not attempts: one call that keeps failing says little about its target.
THRESHOLD = 10
# Failures further apart than this are not one outage.
WINDOW = timedelta(seconds=30)
# After recovery the pace starts at FIRST_PACE calls a second and doubles until it is lifted.
FIRST_PACE = 5
DOUBLING = timedelta(seconds=5)
RECOVERY = timedelta(seconds=30)


@dataclass
class Breaker:
    failing: list[str] = field(default_factory=list)  # keys of calls, since the last success
    failed_at: datetime | None = None
    opened_at: datetime | None = None
    began_at: datetime | None = None  # of the latest outage, kept after it ends
    closed_at: datetime | None = None
    next_at: datetime | None = None  # nothing goes out before this
    probe: str | None = None  # the token of the attempt that tests it
    # If only one tenant's calls have failed, the cause may be theirs, and nobody else is held back.
    tenant: str | None = None

    def covers(self, tenant: str) -> bool:
        return self.tenant in (None, tenant)

    def heeds_success(self, tenant: str) -> bool:
        bystander = self.opened_at and not self.covers(tenant)
        return len(self.failing) > (THRESHOLD if bystander else 0)

    def restricts(self, now: datetime) -> bool:
        return bool(self.opened_at or (self.closed_at and now < self.closed_at + RECOVERY))

    def admit(self, token: str, timeout: float, now: datetime, jitter: float) -> float:
        """Let an attempt through and return 0, or return the seconds that it should wait."""
        if not self.restricts(now):
            return 0
        if self.next_at and now < self.next_at:
            if not self.opened_at:
                return (self.next_at - now).total_seconds() + jitter
            # Waiting runs look less often as the outage ages, so their histories stay short.
            return (0.5 + jitter) * min(max((now - self.opened_at).total_seconds() / 3, 3), 60)
        if self.opened_at:
            self.probe = token
            self.next_at = now + timedelta(seconds=timeout + 1)  # even if its worker dies
        elif self.closed_at:
            pace = FIRST_PACE * 2 ** ((now - self.closed_at) / DOUBLING)
            self.next_at = now + timedelta(seconds=1 / pace)
        return 0

    def note(
        self,
        key: str,
        token: str,
        ending: AttemptStatus,
        now: datetime,
        retry_after: float = 0,
        tenant: str = "",
    ) -> None:
        """Take account of how an attempt ended."""
        alive = ending in (
            AttemptStatus.OK,
            AttemptStatus.REJECTED,
            AttemptStatus.CLIENT_ERROR,
            AttemptStatus.TOO_LONG,
        )
        if self.opened_at and not self.covers(tenant):
            # It takes as many failures again to show that the dependency is down for everyone.
            if alive:
                self.failing = self.failing[:THRESHOLD]
            elif ending in OUTAGE and key not in self.failing:
                self.failing = [*self.failing, key]
            if len(self.failing) >= 2 * THRESHOLD:
                self.tenant = None
        elif self.opened_at:
            if token != self.probe:
                return  # sent before the breaker opened
            self.probe = None
            if alive:
                self.failing, self.opened_at, self.closed_at, self.next_at = [], None, now, None
            else:
                pause = min(max((now - self.opened_at).total_seconds() / 10, 1), 30)
                self.next_at = now + timedelta(seconds=max(pause, min(retry_after, 300)))
        elif alive:
            self.failing = []
        elif ending in OUTAGE:
            recent = self.failing if self.failed_at and now < self.failed_at + WINDOW else []
            self.tenant = tenant if not recent or self.tenant == tenant else None
            self.failing, self.failed_at = sorted({*recent, key}), now
            if len(self.failing) >= THRESHOLD:
                self.opened_at = self.began_at = now
                self.next_at = now + timedelta(seconds=1)
