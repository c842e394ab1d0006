"""The list of questions. Nothing here imports a numerical library, so listing is instant."""

from qbank.catalogue.discovery import Catalogue
from qbank.catalogue.entry import Entry
from qbank.catalogue.modules import MODULES, parse_modules

__all__ = ["MODULES", "Catalogue", "Entry", "parse_modules"]
