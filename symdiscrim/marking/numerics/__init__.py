"""Whether two formulas agree, exactly or to the digits written, in ball arithmetic."""
