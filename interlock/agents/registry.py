"""`AgentRegistry`: the agents that a worker serves, and which of them serves a run."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from interlock.agents.agent import Agent
from interlock.agents.gateway import Gateway
from interlock.agents.undoing import undoing
from interlock.agents.variants import varied
from interlock.contracts.machine import RunConfig
from interlock.errors import DefinitionError


class AgentRegistry(Mapping[str, Agent]):
    """These agents and all their sub-agents, by name. Their variants are kept apart."""

    def __init__(self, agents: Iterable[Agent]) -> None:
        self._by_name: dict[str, Agent] = {}
        waiting, declared = deque(agents), dict[tuple[str, str], Agent]()
        while waiting:
            agent = waiting.popleft()
            if not isinstance(agent, Agent):
                raise DefinitionError(f"InterlockPlugin takes a list of agents, not {agent!r}.")
            if agent.variant:
                first = declared.setdefault((agent.name, agent.variant), agent)
                if first.origin is not agent.origin:
                    raise DefinitionError(
                        f"Agent `{agent.name}` has two variants `{agent.variant}`. Rename one."
                    )
                continue
            if self._by_name.setdefault(agent.name, agent).origin is not agent.origin:
                raise DefinitionError(
                    f"Two agents are called `{agent.name}`. Rename one, or give it a variant=."
                )
            waiting += agent.sub_agents.values()
        self._undoing = {name: undoing(agent) for name, agent in self.items()}
        self.variants = {key: varied(self._default(x), x) for key, x in declared.items()}

    def _default(self, variant: Agent) -> Agent:
        default = self.get(variant.name)
        if default is None or isinstance(default, Gateway):
            raise DefinitionError(
                f"Variant `{variant.variant}` has no default. Serve an agent called "
                f"`{variant.name}` with no variant beside it."
            )
        return default

    @property
    def with_variants(self) -> list[Agent]:
        return [*self.values(), *self.variants.values()]

    def for_run(self, config: RunConfig) -> Agent | None:
        """Every phase of a run gets its definition here."""
        if config.undo_of:
            return self._undoing.get(config.agent)
        return self.variants.get((config.agent, config.variant)) or self.get(config.agent)

    def forget_versions(self) -> None:
        """After a listed tool has changed. A parent's version covers those of its sub-agents."""
        for agent in self.with_variants:
            for each in (agent, *agent.sub_agents.values()):  # in tests, these are further copies
                each.forget_version()

    def __getitem__(self, name: str) -> Agent:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)
