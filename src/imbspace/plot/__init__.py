"""Pictures of what samplers do. Each function takes ``ax`` and returns what it drew on.

They need matplotlib, which comes with the ``plot`` extra.
"""

from ._samples import ratio_curve, sample_map, topologies
from ._strings import alignment, chain_codes, morph

__all__ = ["alignment", "chain_codes", "morph", "ratio_curve", "sample_map", "topologies"]
