"""What an exam folder holds: papers, solutions, a Moodle quiz and tables."""
