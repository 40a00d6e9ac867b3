"""Skills in text: the built-in list, the finder, and the links that a load derives with them."""
