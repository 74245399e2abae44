"""Find, build and run users' own generators and classifiers."""
