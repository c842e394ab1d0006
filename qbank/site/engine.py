"""What the site's worker calls: the app, over questions drawn beforehand. Runs in the browser."""

import json
from pathlib import Path

import jinja2

from qbank.practice.app import App
from qbank.practice.database import FILE_NAME, Database, DatabaseError
from qbank.practice.merging import merge, without_path
from qbank.practice.tutor import Tutor
from qbank.practice.views import page_environment
from qbank.site.stock import NotLoaded, Stock, module_pack

CONTENTS = "qgen-site/contents"
PAGES = "qgen-site/pages"


class Engine:
    """Arguments and results are JSON or paths, which cross to JavaScript as they are."""

    def __init__(self, packages: str, home: str) -> None:
        self.home = Path(home)
        self.history = str(self.home / FILE_NAME)
        self.stock = Stock(Path(packages, CONTENTS).read_bytes())
        self.pages = page_environment().overlay(loader=jinja2.ModuleLoader(Path(packages, PAGES)))
        self.database: Database | None = None
        self.needs = "[]"  # the packs without which the latest request could not be answered

    def add_pack(self, name: str, path: str) -> None:
        self.stock.add(name, Path(path).read_bytes())

    def reopen(self) -> None:
        """Check and migrate the history before its next use."""
        self.database = None

    def absorb(self, path: str) -> None:
        """Add a history that could not be stored to the one that another tab has stored since."""
        merge(Database(self.home), Path(path).read_bytes(), "This tab's history")

    def look_ahead(self) -> str:
        """The packs that the next question may need."""
        likely = Tutor(self.database, self.stock).likely_next() if self.database else []
        return json.dumps(self.stock.lacking(module_pack(card.module) for card in likely))

    def handle(self, request: str, out_of_reach: str = "{}") -> str:
        self.stock.out_of_reach, self.needs = json.loads(out_of_reach), "[]"
        try:
            self.database = self.database or Database(self.home)
            # A new tutor, since one gives up for good on what it could not draw.
            return App(Tutor(self.database, self.stock), self.pages).handle(request).decode()
        except NotLoaded as missing:
            self.needs = json.dumps(missing.args)
            return ""
        except DatabaseError as error:
            problem = without_path(error, self.history, "Your history")
            advice = "It is left as it is. Reload while online, to get the site's latest version."
            return json.dumps({"error": f"{problem}. {advice}"})
