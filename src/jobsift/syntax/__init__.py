"""Skills by term confidence and syntactic expansion."""
