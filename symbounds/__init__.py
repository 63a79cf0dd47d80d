"""Certified values, proofs and counterexamples for explicit inequalities.

The public names are listed in ``__init__.pyi``. Each is imported when first used, so replaying never loads SymPy.
``symbounds.budget`` and ``symbounds.mechanisms`` hold the names of their own subjects.

>>> import symbounds
>>> symbounds.check("exp(x) >= 1 + x").verdict
'proved'
>>> symbounds.CATALOGUE["theorem8"].parameters
('N', 'Z')
>>> symbounds.budget.laplace(eps=0.5, digits=3)
Number(2)
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
