"""From the textbook's coefficients to those that R, scikit-learn, SPSS and SAS print."""

from symdiscrim.methods.software.output import printed
from symdiscrim.methods.software.presets import with_preset

__all__ = ["printed", "with_preset"]
