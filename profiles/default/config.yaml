# Read on every run, and these keys override those of a --profile: keep them safe for a cluster.
scheduler: greedy
force-use-threads: true
rerun-incomplete: true
keep-going: true
# A run puts outdated files away before Snakemake looks, so it need not compare its own records.
rerun-triggers: mtime
max-checksum-file-size: 0
