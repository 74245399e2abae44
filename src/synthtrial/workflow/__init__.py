"""What the Snakemake rules need: the plan, its keys, the store of finished work, and workers."""
