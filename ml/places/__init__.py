"""The location filter: which members could work at which jobs. Offline, and lenient when in doubt."""

from ml.places.commutes import Commutes
from ml.places.gazetteer import Place
from ml.places.reading import Location, resolve

__all__ = ["Commutes", "Location", "Place", "resolve"]
