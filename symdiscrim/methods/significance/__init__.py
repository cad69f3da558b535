"""Tests of the class means, of the covariances, and of each variable."""
