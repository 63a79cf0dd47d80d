"""A certificate as a Coq file. Nothing here is trusted but the wording of the theorem: Coq checks the rest."""
