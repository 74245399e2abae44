"""The pairwise linear SVM and its solvers."""
