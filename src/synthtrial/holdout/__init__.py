"""Work on one given holdout: judging finished tables, and auditing many attempts."""
