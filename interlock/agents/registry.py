"""`AgentRegistry`: the agents that a worker serves, and which of them serves a run."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from interlock.agents.agent import Agent
from interlock.agents.undoing import undoing
from interlock.contracts.machine import RunConfig
from interlock.errors import DefinitionError


class AgentRegistry(Mapping[str, Agent]):
    """These agents and all their sub-agents, by name."""

    def __init__(self, agents: Iterable[Agent]) -> None:
        self._by_name: dict[str, Agent] = {}
        waiting = deque(agents)
        while waiting:
            agent = waiting.popleft()
            if not isinstance(agent, Agent):
                raise DefinitionError(f"InterlockPlugin takes a list of agents, not {agent!r}.")
            if self._by_name.setdefault(agent.name, agent).origin is not agent.origin:
                raise DefinitionError(f"Two agents are called `{agent.name}`. Rename one.")
            waiting += agent.sub_agents.values()
        self._undoing = {name: undoing(agent) for name, agent in self.items()}

    def for_run(self, config: RunConfig) -> Agent | None:
        """Every phase of a run gets its definition here."""
        return (self._undoing if config.undo_of else self._by_name).get(config.agent)

    def forget_versions(self) -> None:
        """After a listed tool has changed. A parent's version covers those of its sub-agents."""
        for agent in self.values():
            for each in (agent, *agent.sub_agents.values()):  # in tests, these are further copies
                vars(each).pop("_version", None)
                vars(each).pop("description", None)

    def __getitem__(self, name: str) -> Agent:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)
