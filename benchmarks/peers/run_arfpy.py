"""arfpy with its defaults. It takes the arguments of cart.R, and prints its CPU seconds."""

import sys
import time

import numpy as np
import pandas as pd
from arfpy.arf import arf

real = pd.read_csv(sys.argv[1])
np.random.seed(int(sys.argv[3]))  # noqa: NPY002 (arfpy draws from the global state)
start = time.process_time()
model = arf(real, verbose=False)
model.forde()
made = model.forge(len(real))
print(time.process_time() - start)
made.to_csv(sys.argv[2], index=False)
