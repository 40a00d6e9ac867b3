"""Encoding, training and scoring on a Ray cluster. Ray is imported only once a cluster is joined."""
