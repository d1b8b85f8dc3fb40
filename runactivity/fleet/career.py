"""All that changes in a career. A certificate that no train holds and that is not in the pool is in the bank."""

from typing import Self

from pydantic import BaseModel, NonNegativeInt, model_validator

from runactivity.fleet.market import Certificate, Market, require_distinct, require_known

FORMAT_VERSION = 1


class RunRecord(BaseModel):
    ticket: str
    state_hash: str
    earlier_hashes: list[str] = []  # Where it stood when it was paid on account.
    job: str
    outcome: str
    distance_m: float
    score: float
    pay: NonNegativeInt


class Train(BaseModel):
    id: str
    type: str
    certificate: str | None = None
    runs: list[RunRecord] = []

    @property
    def mileage_m(self) -> float:
        return sum(run.distance_m for run in self.runs)


class Company(BaseModel):
    name: str
    cash: NonNegativeInt
    trains: list[Train] = []
    charters: list[str] = []


class Career(BaseModel):
    version: int = FORMAT_VERSION
    serial: str = ""  # Tells it from an earlier career of the same name.
    installs: list[str] = []  # Where its consists were found.
    market: Market
    phase: int = 1
    next_number: int = 101
    pool: list[str] = []
    companies: list[Company] = []

    @property
    def trains(self) -> list[Train]:
        return [train for company in self.companies for train in company.trains]

    @property
    def bank(self) -> list[Certificate]:
        elsewhere = {*self.pool, *(train.certificate for train in self.trains)}
        return [certificate for certificate in self.market.certificates if certificate.id not in elsewhere]

    @model_validator(mode="after")
    def _check_places(self) -> Self:
        placed = [*self.pool, *(train.certificate for train in self.trains if train.certificate)]
        types = (kind.name for kind in self.market.train_types)
        require_distinct("certificate", placed)
        require_distinct("train", (train.id for train in self.trains))
        require_known("certificate", placed, (certificate.id for certificate in self.market.certificates))
        require_known("train type", (train.type for train in self.trains), types)
        return self
