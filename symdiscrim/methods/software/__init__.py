"""From the textbook's coefficients to those that R, scikit-learn, SPSS and SAS print."""

from symdiscrim.methods.software.presets import with_preset

__all__ = ["with_preset"]
