"""What people read. A result lays itself out once, as ``blocks``; ``terminal``, ``html`` and ``latex`` render them."""
