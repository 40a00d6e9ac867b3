"""What any résumé says of its author, as a row of `members`."""

from dataclasses import dataclass

from etl import contacts
from etl.cells import as_list


@dataclass(frozen=True)
class Person:
    name: str | None
    email: str | None
    urls: list[str]
    titles: list[str]
    place: str | None
    text: str

    def row(self) -> dict[str, str | None]:
        """Two résumés are of one person if name and email, or name and URL, or else all their text agree."""
        if not (self.name or self.titles or self.text):
            raise ValueError("it gives no name, title or text. Check that it is a résumé")
        url = next((url.rstrip(".") for url in self.urls if "/in/" in url), None)
        evidence = contacts.email_key(self.email or "") or contacts.url_key(url or "")
        return {
            "id": contacts.made_id(self.name, evidence or f"{self.titles}{self.place}{self.text}"),
            "name": self.name,
            "email": self.email,
            "profile_url": url,
            "titles": as_list(contacts.scrubbed(title) for title in self.titles),
            "locations": as_list([self.place or ""]),
            "summary": contacts.scrubbed(self.text, self.name),
        }
