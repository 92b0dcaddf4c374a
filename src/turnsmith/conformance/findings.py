"""What the suite reports."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from turnsmith.files.house_rules import Place


class Fault(Exception):
    """Raised by a check. Without `place`, the rule's last line to run is blamed only if it crashed."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.place = place


@dataclass
class Finding:
    """One check's outcome: "passed", "failed" or "skipped". `when` says how a failure was reached."""

    check: str
    title: str
    outcome: str
    message: str = ""
    place: Place | None = None
    when: str = ""

    def __str__(self) -> str:
        where = "" if self.place is None else f"\n  {self.place}: {self.place.code}"
        return f"{self.check}: {self.message or self.outcome}{where}" + (f"\n  {self.when}" if self.when else "")

    def to_json(self) -> dict[str, Any]:
        place = self.place
        return {
            "check": self.check,
            "title": self.title,
            "outcome": self.outcome,
            "message": self.message,
            "file": place and place.file,
            "line": place and place.line,
            "code": place and place.code,
            "when": self.when,
        }


@dataclass
class Report:
    """`edits` counts the host's edits that were carried out, by kind."""

    findings: list[Finding] = field(default_factory=list)
    edits: Counter[str] = field(default_factory=Counter)

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.outcome == "failed"]

    def to_json(self) -> dict[str, Any]:
        return {"passed": not self.failures, "checks": [finding.to_json() for finding in self.findings]}
