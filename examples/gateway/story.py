"""The scenes. In each, every agent gets a ticket for a new order, and something goes wrong."""

import time
import uuid
from collections.abc import Sequence

import httpx2

from .bank import CHARGE, Bank
from .processes import Process
from .scripted import ScriptedModel

ACCOUNT = "DE89370400440532013000"
INVENTED = "GB33BUKB20201555555555"


class Story:
    def __init__(
        self,
        bank: Bank,
        model: ScriptedModel,
        worker: Process,
        server: Process,
        agents: list[Process],
    ) -> None:
        self.bank, self.model, self.worker, self.server = bank, model, worker, server
        self.agents = agents
        self.orders: dict[Process, str] = {}
        self.scene = self.wrong = 0

    def play(self) -> bool:
        self.mistakes()
        self.asking_again()
        self.lost_reply()
        self.timeout()
        self.agents_killed()
        self.worker_killed()
        self.server_killed()
        return self.double_payment_shows() and not self.wrong

    def mistakes(self) -> None:
        self.begin("The model invents an account, then asks for too much, and then gets it right.")
        self.model.first_tries = [{"account": INVENTED}, {"cents": CHARGE + 1}]
        self.send_tickets()
        self.count(requests=1, told=["ungrounded", "denied", "done"])

    def asking_again(self) -> None:
        self.begin("The model gets its receipt, and asks for the refund again.")
        self.model.first_tries = [{}]
        self.send_tickets()
        self.count(requests=1, told=["done", "repeat"])

    def lost_reply(self) -> None:
        self.begin("The bank pays, and closes the connection without a reply.")
        self.bank.loses_first_reply = True
        self.send_tickets()
        self.count(requests=2)

    def timeout(self) -> None:
        self.begin("The bank pays and holds its reply. Each agent times out, and starts over.")
        self.bank.hold()
        seconds = 3
        while not all(map(self.bank.paid, self.orders.values())):
            self.send_tickets(timeout=seconds)
            if any(agent.read()["answer"] for agent in self.agents):
                raise SystemExit("An agent answered before the bank did.")
            seconds *= 2  # on a busy machine, an agent may give up before it reaches the bank
        self.start_over()
        self.count(requests=1)

    def agents_killed(self) -> None:
        self.begin("The bank pays and holds its reply. Each agent gets kill -9, and starts over.")
        self.stop_at_the_bank()
        for agent in self.agents:
            agent.kill()
            agent.start()
        self.start_over()
        self.count(requests=1)

    def worker_killed(self) -> None:
        self.begin("The bank pays and holds its reply. The worker gets kill -9, and is restarted.")
        self.stop_at_the_bank()
        self.worker.kill()
        self.bank.release()
        self.worker.start().serving()
        self.count(requests=2)

    def server_killed(self) -> None:
        self.begin("The bank pays and holds its reply. The server gets kill -9, and is restarted.")
        self.stop_at_the_bank()
        self.server.kill()
        self.bank.release()
        self.server.start().serving()
        self.count(requests=1)

    def double_payment_shows(self) -> bool:
        print("\nTo test the count, the last refund is sent straight to the bank under a new key.")
        order = self.orders[self.agents[-1]]
        refund = {"order": order, "account": ACCOUNT, "cents": CHARGE}
        key = {"Idempotency-Key": uuid.uuid4().hex}
        httpx2.post(f"{self.bank.url}/refunds", json=refund, headers=key, trust_env=False)
        print(f"   The bank now has {len(self.bank.paid(order))} payments for {order}.")
        return not self.paid_once(order)

    def begin(self, title: str) -> None:
        self.scene += 1
        self.orders = {agent: f"A-{self.scene}0{n}" for n, agent in enumerate(self.agents, 1)}
        self.model.first_tries, self.bank.loses_first_reply = [], False
        print(f"\n{self.scene}. {title}", flush=True)

    def send_tickets(self, **options: float) -> None:
        for agent, order in self.orders.items():
            text = f"Please refund order {order} to {ACCOUNT}."
            agent.send(id=f"ticket-{order}", text=text, **options)

    def stop_at_the_bank(self) -> None:
        self.bank.hold()
        self.send_tickets()
        for agent, order in self.orders.items():
            agent.until(lambda order=order: self.bank.paid(order), "reach the bank")

    def start_over(self) -> None:
        """Have each model ask for the refund again, while the first one is still at the bank."""
        self.model.asked.clear()
        self.send_tickets()
        for agent, order in self.orders.items():
            agent.until(lambda order=order: self.model.asked[order], "ask again")
        time.sleep(1)  # for the last of those calls to reach the gateway
        self.bank.release()

    def paid_once(self, order: str) -> bool:
        return [(x.account, x.cents) for x in self.bank.paid(order)] == [(ACCOUNT, CHARGE)]

    def count(self, requests: int, told: Sequence[str] = ()) -> None:
        for agent, order in self.orders.items():
            answer = agent.read()["answer"]
            paid, received = self.bank.paid(order), self.bank.requests[order]
            heard = [
                each.get("error", "repeat" if each.get("repeat") else "done")
                for each in self.model.heard[order]
            ]
            right = (
                self.paid_once(order)
                and received == requests
                and answer == f"Your receipt is {paid[0].receipt}."
                and (not told or heard == told)
            )
            self.wrong += not right
            print(
                f"   {agent.name:<18} requests: {received}  payments: {len(paid)}  "
                f'told: {", ".join(heard)}  "{answer}"{"" if right else "  WRONG"}',
                flush=True,
            )
