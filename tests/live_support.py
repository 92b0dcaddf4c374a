"""Plays at a live table through its API, as pages do."""

import json
from contextlib import contextmanager

MOVE = "do:move:5:Move"
ATTACK = "do:attack:9:Attack"


class Device:
    """Whoever holds one token at one table."""

    def __init__(self, client, table_id, token):
        self.client = client
        self.path = f"/api/tables/{table_id}"
        self.token = token
        self.headers = {"authorization": f"Bearer {token}"}

    def get(self, route=""):
        return self.client.get(self.path + route, headers=self.headers)

    def post(self, route, **body):
        return self.client.post(self.path + route, json=body, headers=self.headers)

    def do(self, route, **body):
        response = self.post(route, **body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def configure(self, **settings):
        self.client.patch(self.path, json=settings, headers=self.headers).raise_for_status()

    def screen(self):
        """Without the time, so that two can be compared."""
        shown = self.get().raise_for_status().json()
        del shown["now"]
        return shown

    @property
    def question(self):
        return self.screen()["question"]

    def try_answer(self, key, who=None):
        question = self.question
        who = who or next(prompt["who"] for prompt in question["prompts"] if not prompt["answered"])
        return self.post("/answer", question=question["id"], who=who, key=key)

    def answer(self, key, who=None):
        response = self.try_answer(key, who)
        assert response.is_success, response.text
        return response.json()

    def edit(self, edit, **fields):
        return self.do("/edit", edit=edit, **fields)

    def go_on(self):
        return self.do("/go-on", question=self.question["id"])

    def story(self):
        return [event["text"] for event in self.get("/story").json()["events"]]

    @contextmanager
    def listening(self):
        """An iterator over the screens that are pushed."""
        with self.client.stream("GET", self.path + "/updates", headers=self.headers) as response:
            response.raise_for_status()
            yield (json.loads(line[6:]) for line in response.iter_lines() if line.startswith("data: "))


class HostedTable(Device):
    """The host's device."""

    def __init__(self, client, scenario=None, made=None, **settings):
        if made is None:
            response = client.post("/api/tables", json={"scenario": scenario, **settings})
            assert response.is_success, response.text
            made = response.json()
        super().__init__(client, made["id"], client.get("/api/host").json()["key"])
        self.id = made["id"]
        self.code = made["code"]
        self.onlooker = Device(client, self.id, self.code)

    def sit(self, name):
        return Device(self.client, self.id, self.onlooker.do("/claim", player="player:" + name)["token"])

    def journal(self):
        return [json.loads(line) for line in self.get("/journal").raise_for_status().text.splitlines()]


def forces(system, arena="tabletop", rules=None, **sides):
    """Each side is a list of units, and a unit may be just its name."""
    listed = [
        {"name": name, "units": [{"name": unit} if isinstance(unit, str) else unit for unit in units]}
        for name, units in sides.items()
    ]
    return {"system": system, "arena": arena, "rules": rules or {}, "sides": listed}


def duel(**rules):
    """Dagger Lords with one model a gang, so that nobody is asked who pays or who goes next."""
    return forces("dagger-lords", rules=rules, Red=["Ann"], Blue=["Bob"], Green=["Cat"])


def open_move(table):
    """In a `duel` with typed dice: nobody wagers, Ann goes first, and she declares a move."""
    for _ in range(3):
        table.answer("0")
    for roll in ("6 6", "4 4", "1 1"):
        table.answer(roll)
    return table.answer(MOVE)


def serve_for_ever(data, ports):
    """The target of a process that a test will kill."""
    from turnsmith.web.app import make_app
    from turnsmith.web.server import Server

    Server(make_app(data), 0, ready=lambda server: ports.send(server.port)).run()
