"""Working for the shapes of boundaries and regions."""
