"""The text of the theorem. Coq cannot check that it says what the claim does, so this is taken on trust."""
