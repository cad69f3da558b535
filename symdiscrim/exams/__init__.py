"""Setting an exam of many variants, and marking a class's scripts."""
