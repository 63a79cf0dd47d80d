"""The search for counterexamples. The kernel confirms each one."""
