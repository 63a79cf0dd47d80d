"""The search for a finite model in which a statement with sums fails."""
