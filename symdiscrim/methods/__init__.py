"""The statistics: a file for each piece of theory, with its slips beside its rules."""
