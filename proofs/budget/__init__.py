"""The claims of the privacy-budget flashcards."""
