"""What the sentences around a formula say of its variables, and how far that holds."""
