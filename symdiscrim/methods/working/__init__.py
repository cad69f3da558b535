"""The working of each topic: which cells of the sheet are shown, and in what order."""
