"""The paper's model (section 2.3). All but `settings` needs the extra `neural`."""

import os

# PyTorch reads this when it is imported. Threads that spin slow each other on a busy machine.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
