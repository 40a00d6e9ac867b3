"""The default ranker: candidates from the signals, ordered by a blend and LambdaRank trees."""
