"""nearhire beside the stock recipe, row by row: `make bench`."""
