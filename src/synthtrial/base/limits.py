"""The largest inputs that synthtrial takes. Anything larger is refused before work starts."""

ROWS = 20_000_000
COLUMNS = 1_000_000
CELLS = 500_000_000
CLASSES = 500
CATEGORIES = 1_000
TRIALS = 100_000
PER_CLASS = 1_000_000
SETTINGS = 1_000
DATASETS = 2_000
BLOCKS = 50_000  # datasets x settings x blocks of trials, each of which is a few jobs

# One audit.
AUDIT_ROWS = 1_000_000
ATTEMPTS = 100_000
PREDICTIONS = 50_000_000

# A file, once unpacked. A packed file may grow to SMALL_BYTES, or to EXPANSION times its own size.
FILE_BYTES = 16_000_000_000
SMALL_BYTES = 128_000_000
EXPANSION = 200
LINE_BYTES = 32_000_000
SHEET_CELLS = 20_000_000
