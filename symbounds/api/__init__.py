"""The public functions that join several layers, a file a subject. Each file loads only what its subject needs."""
