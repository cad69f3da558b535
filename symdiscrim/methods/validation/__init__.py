"""How a rule does on observations: its own, left out, or held back."""
