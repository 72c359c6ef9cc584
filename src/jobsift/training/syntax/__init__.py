"""Learning a skill vocabulary from a few labelled ads and many unlabelled ones."""
