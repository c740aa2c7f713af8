"""The HTTP service and its page: a thin front on the API."""
