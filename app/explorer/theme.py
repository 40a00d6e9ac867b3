"""The look, as Streamlit options. The fonts are the ones Streamlit serves itself."""

_OPTIONS = {
    "baseFontSize": 15,
    "baseRadius": "0.5rem",
    "headingFontSizes": ["1.8rem", "1.35rem", "1.1rem", "1rem", "1rem", "1rem"],
    "headingFontWeights": [700, 650, 600, 600, 600, 600],
    "linkUnderline": False,
    "paddingTop": "0rem",
    "showSidebarBorder": True,
    "showWidgetBorder": True,
    "chartCategoricalColors": ["#14968b", "#e8973a", "#4a7fd6", "#b565c9", "#d9596b", "#8aa63c", "#808890"],
    "light.primaryColor": "#0f766e",
    "light.linkColor": "#0f766e",
    "light.backgroundColor": "#ffffff",
    "light.secondaryBackgroundColor": "#f4f6f6",
    "light.textColor": "#1b2629",
    "light.borderColor": "#dbe2e3",
    "dark.primaryColor": "#14968b",
    "dark.linkColor": "#5fd0c5",
    "dark.backgroundColor": "#11181a",
    "dark.secondaryBackgroundColor": "#1a2427",
    "dark.textColor": "#e3eaeb",
    "dark.borderColor": "#2e3c40",
}

THEME = {f"theme.{name}": value for name, value in _OPTIONS.items()}
