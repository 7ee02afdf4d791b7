"""Who a row or a CV says that it is about, and whether two such statements can be one person's."""

from dataclasses import dataclass

from matcher.intake.redaction import find_emails, find_name, name_key


@dataclass(frozen=True)
class Identity:
    """The folded parts of a name, and an email. Either may be empty."""

    name: frozenset[str] = frozenset()
    email: str = ""

    @classmethod
    def of(cls, name: str, email: str) -> "Identity":
        """Fold a name and an email as they are written."""
        return cls(name_key(name), email.casefold())

    @classmethod
    def in_cv(cls, text: str) -> "Identity":
        """Read a CV. Emails after the first are referees'."""
        return cls.of(*name_and_email(text))

    @classmethod
    def in_letter(cls, text: str) -> "Identity":
        """Read a letter, whose author has a line of their own. Any other name in it may be a friend's."""
        found = cls.in_cv(text)
        is_signed = found.name and any(name_key(line) == found.name for line in text.splitlines())
        return found if is_signed else cls()

    def __bool__(self) -> bool:
        return bool(self.name or self.email)

    def is_named_otherwise(self, other: "Identity") -> bool:
        """Tell two people's names from two forms of one: with a middle name or, under one email, a new surname."""
        shared = self.name & other.name
        same_email = bool(self.email) and self.email == other.email
        return shared not in (self.name, other.name) and not (same_email and shared)

    def conflicts_with(self, other: "Identity") -> bool:
        """Tell whether the names differ, or the emails do and no full name vouches for the change."""
        if self.email and other.email and self.email != other.email:
            shared = self.name & other.name
            return len(shared) < 2 or shared not in (self.name, other.name)
        return self.is_named_otherwise(other)


def name_and_email(cv: str) -> tuple[str, str]:
    """Return them as a CV writes them."""
    return find_name(cv), next(iter(find_emails(cv)), "")


def phone_key(phone: str) -> str:
    """Return the digits that stay the same with or without a country code, or nothing for a dummy number."""
    digits = "".join(filter(str.isdecimal, phone))[-9:]
    return digits if len(digits) >= 7 and len(set(digits)) > 2 else ""
