"""Everything nearhire does, as functions that both fronts call. Nothing here prints."""
