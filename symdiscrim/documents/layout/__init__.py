"""Where things go on the page, in any format: brackets, line breaks, columns."""
