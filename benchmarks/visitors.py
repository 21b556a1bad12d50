"""What a simulated visitor does to each app, and how the reply proves that it took effect."""

import json
import random
import uuid
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from benchmarks.apps import App
from benchmarks.session import Session, WrongReply

CLASSES, FEWEST_FEATURES = 3, 2


class Visitor(ABC):
    """The same seed makes the same changes in every app: half to a prior, half to a feature's checkbox."""

    def __init__(self, session: Session, seed: int) -> None:
        self.session, self.random = session, random.Random(seed)
        self.weights = [33] * CLASSES  # the baselines' slider positions, in hundredths
        self.ticked = {box.label: True for box in session.elements("checkbox")}

    @property
    def priors(self) -> list[float]:
        return [weight / sum(self.weights) for weight in self.weights]

    async def change(self) -> None:
        await (self.change_prior() if self.random.random() < 0.5 else self.change_feature())
        features, priors = self.shown()
        wanted = [name for name, ticked in self.ticked.items() if ticked]
        if features != wanted or not np.allclose(priors, self.priors, rtol=0, atol=1e-4):
            raise WrongReply(f"asked for {wanted} at {self.priors}, and got {features} at {priors}")

    async def change_prior(self) -> None:
        k = self.random.randrange(CLASSES)
        self.weights[k] = self.random.choice(
            [weight for weight in range(5, 101) if weight != self.weights[k]]
        )
        await self.release_slider(k)

    async def change_feature(self) -> None:
        spare = sum(self.ticked.values()) > FEWEST_FEATURES
        name = self.random.choice([name for name, ticked in self.ticked.items() if spare or not ticked])
        self.ticked[name] = not self.ticked[name]
        box = next(box for box in self.session.elements("checkbox") if box.label == name)
        await self.session.set(box.id, bool_value=self.ticked[name])

    @abstractmethod
    async def release_slider(self, k: int) -> None: ...

    @abstractmethod
    def shown(self) -> tuple[list[str], list[float]]:
        """The features and priors for which the page's results were computed."""


class BaselineVisitor(Visitor):
    async def release_slider(self, k: int) -> None:
        slider = self.session.elements("slider")[k]
        await self.session.set(slider.id, double_array_value={"data": [self.weights[k] / 100]})

    def shown(self) -> tuple[list[str], list[float]]:
        if not self.session.elements("plotly_chart"):
            raise WrongReply("there is no chart")
        score, priors = (text.body for text in self.session.elements("text"))
        return score.split(" with ")[1].split(", "), [*map(float, priors.split(": ")[1].split(", "))]


class OurVisitor(Visitor):
    async def release_slider(self, k: int) -> None:
        await send(self.session, priors=[round(prior, 9) for prior in self.priors])

    def shown(self) -> tuple[list[str], list[float]]:
        board, result = component(self.session, "board")[1], component(self.session, "link")[1]["result"]
        if not result or result["stamp"] != board["stamp"]:
            raise WrongReply("the scores are not those of the picture")
        return [feature["id"].replace("_", " ") for feature in board["fit"]["columns"]], result["priors"]


def visitor_of(app: App, session: Session, seed: int) -> Visitor:
    return (OurVisitor if app is App.OURS else BaselineVisitor)(session, seed)


def component(session: Session, key: str) -> tuple[str, dict[str, Any]]:
    """The id and the data of one of our components."""
    for each in session.elements("bidi_component"):
        if each.id.endswith(f"-{key}"):
            return each.id, json.loads(json.loads(each.json))
    raise WrongReply(f"the page has no {key}")


async def send(session: Session, **change: object) -> None:
    """As chart/js/hosts/link.js does. Waits until the change is acknowledged."""
    link, reply = component(session, "link")
    message = {"id": uuid.uuid4().hex[:10], "datasetKey": reply["datasetKey"], "change": change}
    await session.trigger(link, "message", message)
    while component(session, "link")[1]["ack"] != message["id"]:
        await session.finished()


async def open_page(session: Session, title: str) -> None:
    navigation = next(group for group in session.elements("button_group") if "-page:" in group.id)
    await session.set(navigation.id, string_array_value={"data": [title]})


async def upload(session: Session, table: bytes) -> None:
    """Go to the Data page, and give it a CSV file."""
    await open_page(session, "Data")
    await session.upload(session.elements("file_uploader")[0].id, "table.csv", table)
    if not component(session, "link")[1]["datasetKey"].startswith("upload:"):
        raise WrongReply("the upload is not in use")
