"""Look for a job's requirements in a résumé."""

from matcher.criteria.evidence import Evidence, EvidenceFinder
from matcher.criteria.requirements import Requirement
from matcher.criteria.terms import Terms

Found = list[tuple[Requirement, Evidence]]


class Finder:
    """A job's requirements, the musts first, prepared once for all its candidates."""

    def __init__(self, requirements: list[Requirement], terms: Terms) -> None:
        self.requirements = sorted(requirements, key=lambda requirement: not requirement.must)
        self._finder = EvidenceFinder(self.requirements, terms)

    def evidence(self, text: str) -> Found:
        """Return each requirement with its passage in a résumé's text."""
        return list(zip(self.requirements, self._finder.find(text), strict=True))
