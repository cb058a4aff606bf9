"""DALiSM: the measures of argument dynamics.

Wherever vectors are taken, they are rows of length 1, one for each argument, in the order spoken.
"""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Labels = NDArray[np.intp]  # each argument's narrative, from 0, or OUTLIER

OUTLIER = -1
