"""The controls of the Report screen."""

from collections.abc import Iterable, Mapping

from ..analyses.brief import Section
from ..options import OneOf, Option, Record
from ..text import language, later, tr

TABS = {"report": later("Report"), "exhibits": later("Tables and figures"), "scripts": later("Data and scripts")}
SCRIPTS = {"analysis.R": "R", "analysis.py": "Python"}  # not translated


class Options(Record):
    page = "report"

    @property
    def tab(self) -> OneOf[str]:
        return self.one_of("tab", "", TABS)

    @property
    def title(self) -> Option[str]:
        return self.text("title", tr("Title"))

    @property
    def author(self) -> Option[str]:
        return self.text("author", tr("Author"))

    @property
    def language(self) -> OneOf[str]:
        """The screen's, until another is chosen."""
        return self.one_of("language", tr("Report's language"), language.names(), language.current())

    def includes(self, section: Section, default: bool) -> Option[bool]:
        return self.flag(f"with.{section.id}", str(section.title), default)

    def previewed(self, sections: Iterable[Section]) -> OneOf[str]:
        return self.one_of("from.findings", tr("Preview"), _numbered(sections), "findings")

    def taken_from(self, sections: Iterable[Section]) -> OneOf[str]:
        # Translators: one table or figure, from the section that is chosen here.
        return self.one_of("from.fit", tr("Or take one from"), _numbered(sections), "fit")

    def item(self, names: Mapping[str, str], default: str | None = None) -> OneOf[str]:
        return self.one_of("item", tr("Table or figure"), names, default)

    @property
    def stored_item(self) -> str:
        return self.text("item", "").value

    @property
    def script(self) -> OneOf[str]:
        return self.one_of("script", tr("Script"), SCRIPTS)


def _numbered(sections: Iterable[Section]) -> dict[str, str]:
    return {section.id: f"{number}. {section.title}" for number, section in enumerate(sections, 1)}
