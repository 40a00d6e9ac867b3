"""Every model behind one protocol. A new one is a file here and a line in `registry`.

`registry` and `options` can be imported without torch.
"""
