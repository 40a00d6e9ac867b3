"""The first paper's two networks: WHIN pre-training and CSAGNN."""

import warnings

warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated")  # PyG calls it on import
