"""HTML reports. Each is one file that needs no network, and users' text in it stays text."""

from datetime import UTC, datetime

import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from app.explorer.theme import THEME


def render(template: str, **context: object) -> str:
    """A template of this folder that extends `page.html`. In it, `figure | plot` draws a Plotly figure.

    Plotly reads tags in its labels, so escape users' text before it goes into a figure.
    """
    templates = Environment(loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined)
    templates.filters["plot"] = _plot
    plotly = Markup(get_plotlyjs())
    return templates.get_template(template).render(context, plotly=plotly, made=datetime.now(UTC))


def _plot(figure: go.Figure) -> Markup:
    figure.update_layout(template="simple_white", colorway=THEME["theme.chartCategoricalColors"])
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False}))
