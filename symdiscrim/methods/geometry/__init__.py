"""The shapes of boundaries and regions."""
