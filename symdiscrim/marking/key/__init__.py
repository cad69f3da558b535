"""What one problem fixes for all its scripts: values, conditions and the usual names."""
