"""Privacy budgets: composition, calibration, risk and plans."""
