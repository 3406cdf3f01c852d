"""The site as an LTI 1.3 tool. PyLTI1p3next speaks the protocol."""
