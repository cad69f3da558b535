"""The page in the browser, its JSON interface, and the two back ends that answer it."""
