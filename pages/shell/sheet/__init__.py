"""The tabs of the Data sheet page, and its list of steps."""
